import type { CallStep, SavedTest } from '../saved-tests/types.js';
import type { Tool } from '../types.js';
import { definitionChanges } from './changes.js';
import type { Finding } from './finding.js';

export interface ToolChange {
  name: string;
  /** Absent for a new tool. */
  before?: Tool;
  /** Absent for a removed one. */
  after?: Tool;
  findings: Finding[];
  isBreaking: boolean;
}

/** Each tool that differs between two lists, those that break a client first. */
export function toolChanges(before: Tool[], after: Tool[]): ToolChange[] {
  const changes = new Map<string, ToolChange>();
  for (const finding of definitionChanges(before, after)) {
    const name = finding.tool ?? '';
    const [was, is] = [before, after].map((tools) => tools.findLast((tool) => tool.name === name));
    const change = changes.get(name) ?? { name, before: was, after: is, findings: [], isBreaking: false };
    change.findings.push(finding);
    change.isBreaking ||= finding.level === 'breaking';
    changes.set(name, change);
  }
  return [...changes.values()].sort((a, b) => Number(b.isBreaking) - Number(a.isBreaking));
}

/** The calls that a test makes, also in its cleanup and through the tests that it runs. */
export function toolsCalledBy(saved: SavedTest, all: readonly SavedTest[]): (CallStep & { server?: string })[] {
  const called = [];
  const reached = new Set([saved]);
  for (const { test } of reached) {
    for (const step of [...test.steps, ...(test.cleanup ?? [])]) {
      if ('tool' in step) called.push({ ...step, server: test.server ?? saved.test.server });
      else if ('run_test' in step) for (const other of all) if (other.id === step.run_test) reached.add(other);
    }
  }
  return called;
}
