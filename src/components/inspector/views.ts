import { html, type TemplateResult } from 'lit';
import type { ListKind } from '../../inspector/servers/server.js';
import '../flagged/flagged.js';
import '../history/history.js';
import '../log/log.js';
import '../prompts/prompts.js';
import '../resources/resources.js';
import '../servers/servers.js';
import '../sessions-table/sessions-table.js';
import '../stats/stats.js';
import '../sync/sync.js';
import '../tests/tests.js';
import '../tools/tools.js';

/** The panel's tabs, in order. */
export const VIEWS = {
  Tools: () => html`<mcp-tools><mcp-history tool=""></mcp-history></mcp-tools>`,
  Flagged: () => html`<mcp-flagged></mcp-flagged>`,
  History: () => html`<mcp-history></mcp-history>`,
  Sessions: () => html`<mcp-sessions-table .limit=${Infinity}></mcp-sessions-table><mcp-stats></mcp-stats>`,
  Tests: () => html`<mcp-tests></mcp-tests>`,
  Prompts: () => html`<mcp-prompts></mcp-prompts>`,
  Resources: () => html`<mcp-resources></mcp-resources>`,
  Log: () => html`<mcp-log></mcp-log>`,
  Servers: () => html`<mcp-servers></mcp-servers>`,
} satisfies Record<string, () => TemplateResult>;

export type View = keyof typeof VIEWS;

/** The cached lists that a view shows. */
export const LISTS: Partial<Record<View, ListKind[]>> = {
  Tools: ['tools'],
  Prompts: ['prompts'],
  Resources: ['resources', 'resourceTemplates'],
};
