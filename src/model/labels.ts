import { formatCount } from '../util/format.js';
import type { Call, Failure, Tool } from './types.js';

export function displayName(item: Pick<Tool, 'name' | 'title' | 'annotations'>): string {
  return [item.title, item.annotations?.title].find((title) => typeof title === 'string' && title) ?? item.name;
}

export function formatTokens(tokens: number, isExact = false): string {
  return (tokens && !isExact ? '≈' : '') + formatCount(tokens);
}

const FAILURE_LABELS: Record<Failure, string> = {
  'tool-error': 'Tool error',
  'protocol-error': 'Protocol error',
  'invalid-output': 'Invalid output',
  timeout: 'Timed out',
  'connection-lost': 'Connection lost',
};

export function statusLabel({ status, failure }: Pick<Call, 'status' | 'failure'>): string {
  return failure ? FAILURE_LABELS[failure] : status.charAt(0).toUpperCase() + status.slice(1);
}
