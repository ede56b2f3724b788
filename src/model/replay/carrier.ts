import { type JsonObject, parseJson } from '../../util/json/json.js';
import { finishInSlices, finishNow } from '../../util/work.js';
import type { Answer } from '../compare/answer.js';
import { findingsOf } from '../compare/diff/differ.js';
import { isTiming } from '../compare/known-noise.js';
import { isNumeric, spellingsOfFolder, Tokenizer } from '../compare/tokens.js';
import { RUN_FOLDER_PREFIX } from '../product.js';
import { isNumber } from '../saved-tests/like/fit.js';
import { areAkin, isIdKey, isParticular, keyOf, mapLeaves, occurrences } from '../saved-tests/propose/leaves.js';

const MAX_FINDINGS = 5000;

/** The folders of the run that is replayed, and of the new one. */
export interface Folders {
  oldProject?: string;
  project?: string;
  runDir?: string;
}

/** Carries the fresh ids of a replay forward: where a recorded input has an id of an earlier answer, it puts the new one. */
export class Carrier {
  /** By the recorded text. The key is empty for a word of a text. */
  private readonly values = new Map<string, { now: string; key: string }>();

  /** Those that are too particular to be the same by chance. */
  get ids(): [was: string, now: string][] {
    return [...this.values].filter(([was]) => isParticular(was)).map(([was, { now }]) => [was, now]);
  }

  async learn(recorded: Answer, replayed: Answer, signal?: AbortSignal): Promise<void> {
    for (const { position, before, after, line, edits = [] } of await finishInSlices(
      findingsOf(recorded, replayed, MAX_FINDINGS),
      signal,
    )) {
      const key = line ? '' : position.key;
      const words = edits.filter(({ was, now }) => was && now && !/\s/.test(was + now));
      const whole = !line && edits.length && before && after ? [{ was: before, now: after }] : [];
      for (const { was, now } of [...whole, ...words]) {
        const known = this.values.get(was);
        if (!isTiming(was, key, recorded) && (!known || (isIdKey(key) && !isIdKey(known.key))))
          this.values.set(was, { now, key });
      }
    }
  }

  apply(input: JsonObject, folders: Folders): JsonObject {
    const ids = this.ids.filter(([was]) => !was.includes(RUN_FOLDER_PREFIX)).sort(([a], [b]) => b.length - a.length);
    const inText = (text: string): string => {
      for (const [was, now] of ids) {
        const [at] = occurrences(text, was);
        if (at !== undefined) return inText(text.slice(0, at)) + now + inText(text.slice(at + was.length));
      }
      return text;
    };
    return mapLeaves(input, ({ steps, value }) => {
      if (typeof value !== 'string' && !isNumber(value)) return value;
      const [text, key] = [String(value), keyOf(steps)];
      const known = this.values.get(text);
      if (known && (isParticular(text) || (known.key ? areAkin(known.key, key) : isIdKey(key)))) {
        return isNumber(value) && isNumeric(known.now) ? parseJson(known.now) : known.now;
      }
      return typeof value === 'string' ? inText(withNewFolders(value, folders)) : value;
    }) as JsonObject;
  }
}

function withNewFolders(text: string, { oldProject, project, runDir }: Folders): string {
  if (!/[/\\]/.test(text) || !(text.includes(RUN_FOLDER_PREFIX) || (oldProject && oldProject !== project))) return text;
  const tokens = finishNow(new Tokenizer([oldProject]).tokens(text));
  const moved = (old: string): string | undefined =>
    oldProject &&
    project &&
    spellingsOfFolder(project)[old === spellingsOfFolder(oldProject)[0] ? 0 : spellingsOfFolder(project).length - 1];
  return tokens
    .map(
      ({ kind, text }) =>
        (kind === 'run' && /[/\\]/.test(text) ? runDir : kind === 'project' ? moved(text) : text) ?? text,
    )
    .join('');
}

/** For people and for git: `${runDir}` and `${workspaceFolder}` stand for this machine's folders. */
export function withoutFolders<T>(value: T, project?: string): T {
  const names: Record<string, string | undefined> = { run: '${runDir}', project: '${workspaceFolder}' };
  return mapLeaves(value, ({ value: leaf }) => {
    if (typeof leaf !== 'string' || !/[/\\]/.test(leaf)) return leaf;
    return finishNow(new Tokenizer([project]).tokens(leaf))
      .map(({ kind, text }) => names[kind ?? ''] ?? text)
      .join('');
  }) as T;
}
