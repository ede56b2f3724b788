import '../connection/without-eval.js';
import { UriTemplate as ClientTemplate } from '@modelcontextprotocol/client';

export interface UriTemplate {
  variableNames: string[];
  expand(values: Record<string, string>): string;
}

/** Throws if the template is malformed. */
export const readUriTemplate = (template: string): UriTemplate => new ClientTemplate(template);
