import { parseTemplate, type PrimitiveValue } from 'url-template';
import { jsonInText } from '../../util/json/json.js';

export interface UriTemplate {
  variableNames: string[];
  /** An empty value is unset. One for an exploded variable, such as `{/path*}`, may be a JSON list or object. */
  expand(values: Record<string, string>): string;
}

const EXPRESSION = /\{[+#./;?&]?([^{}]*)\}/g;
const VARIABLE = /^([^\s:*]+)(\*|:[1-9]\d{0,3})?$/;

/** A template of RFC 6570. Throws if it is malformed. */
export function readUriTemplate(written: string): UriTemplate {
  if (/[{}]/.test(written.replace(EXPRESSION, ''))) throw new Error('The template has a brace with no partner.');
  // The SDKs allow spaces around a name.
  const template = written.replace(EXPRESSION, (expression) => expression.replace(/\s*([{},])\s*/g, '$1'));
  const variables = [...template.matchAll(EXPRESSION)].flatMap(([expression, list = '']) =>
    list.split(',').map((variable) => {
      const [, name, modifier] = VARIABLE.exec(variable) ?? [];
      if (!name) throw new Error(`${expression} is not a valid expression of a URI template.`);
      return { name, isExploded: modifier === '*' };
    }),
  );
  return {
    variableNames: variables.map(({ name }) => name),
    expand(values) {
      // Without a prototype, a variable called "constructor" is unset like any other.
      const context = Object.create(null) as Record<string, PrimitiveValue>;
      for (const { name, isExploded } of variables) {
        const text = Object.hasOwn(values, name) && values[name];
        if (text) context[name] = (isExploded && (jsonInText(text) as never)) || text;
      }
      return parseTemplate(template).expand(context);
    },
  };
}
