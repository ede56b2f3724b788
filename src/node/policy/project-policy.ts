import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { faultyPolicy, NO_POLICY, type Policy } from '../../model/policy/policy.js';
import { readPolicy } from '../../model/policy/policy-file.js';
import { POLICY_PATH } from '../../model/product.js';
import { decodeText } from '../../project/project-files.js';

/** Synchronous, since a server's start needs it. `root` is a real path. */
export function policyText(root: string): string | undefined {
  const file = join(root, POLICY_PATH);
  if (!existsSync(file)) return undefined;
  if (realpathSync(file) !== join(realpathSync(root), POLICY_PATH))
    throw new Error('it lies behind a symbolic link, which the inspector does not follow');
  return decodeText('it', readFileSync(file));
}

/** The policy as it is now, so that an entry counts from the next call on. A fault is in the result. */
export function projectPolicy(root: string | undefined): Policy {
  try {
    return root === undefined ? NO_POLICY : readPolicy(policyText(root));
  } catch (error) {
    return faultyPolicy(error);
  }
}
