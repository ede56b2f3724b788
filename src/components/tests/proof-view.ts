import { html, type TemplateResult } from 'lit';
import type { TestSummary } from '../../inspector/jobs/saved-tests.js';

type Proof = NonNullable<TestSummary['proof']>;

/** What was shown of a test, as a sentence. */
export function proofText({ proven, reason, record }: Proof): string {
  if (!proven) return `Not proven. ${reason}`;
  return `Proven: it passed twice${record ? ', and fails on the flagged answer' : ''}.`;
}

export const proofSign = (proof: Proof): TemplateResult =>
  html`<span class=${proof.proven ? 'muted' : 'stale'} data-tip=${proofText(proof)}
    >${proof.proven ? 'proven' : 'unproven'}</span
  >`;
