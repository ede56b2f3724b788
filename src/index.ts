// Providers come first, so that tags already in the page find them when they upgrade.
export { McpProvider } from './components/provider/provider.js';
export { McpInspector } from './components/inspector/inspector.js';

export { McpAnnotationBadges } from './components/annotation-badges/annotation-badges.js';
export { McpCall } from './components/call/call.js';
export { McpFlagged } from './components/flagged/flagged.js';
export { McpHistory } from './components/history/history.js';
export { McpLog } from './components/log/log.js';
export { McpPrompts } from './components/prompts/prompts.js';
export { McpResources } from './components/resources/resources.js';
export { McpServers } from './components/servers/servers.js';
export { McpSessionsTable } from './components/sessions-table/sessions-table.js';
export { McpStats } from './components/stats/stats.js';
export { McpSync } from './components/sync/sync.js';
export { McpTests } from './components/tests/tests.js';
export { McpToolCard } from './components/tool-card/tool-card.js';
export { McpToolRunner } from './components/tool-runner/tool-runner.js';
export { McpTools } from './components/tools/tools.js';

export { getInspector } from './inspector/inspector.js';
export { ConnectionError } from './model/servers/connection-error.js';

export type { InspectorEventMap } from './components/base/events.js';
export type { HostColumn, ListedCall } from './components/history/columns.js';
export type { CallOptions, ToolCall } from './inspector/calls/execute.js';
export type { ImportResult } from './inspector/imports/import-calls.js';
export type { Inspector } from './inspector/inspector.js';
export type { InspectorOptions } from './inspector/options.js';
export type { CallFilter } from './model/calls/call-filter.js';
export type { HistorySource, SourceCall } from './model/source/history-source.js';
export type { ImportedCall } from './model/calls/imported-call.js';
export type { ToolStats } from './model/calls/stats.js';
export type { TelemetryEvent } from './model/calls/telemetry.js';
export type { InspectorRecord, Rating, Session, Tool, ToolAnnotations } from './model/types.js';
export type { ProjectFiles } from './project/project-files.js';
export type { ServerTarget } from './transport/types.js';
