import { isObject } from '../../util/json/json.js';

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** Keywords whose value is a schema or a list of them, and then those that hold schemas by name. */
const NESTING =
  /^((prefix|additional|unevaluated)?items|contains|(additional|unevaluated)Properties|propertyNames|(one|any|all)Of|not|if|then|else)$/i;
const NAMING = /^(properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

/**
 * Why a schema's `x-mcp-header` annotations are invalid. The protocol forbids calling such a tool over HTTP.
 * @param forbiddenKeyword The enclosing keyword, if it allows no header.
 */
export function paramHeaderFault(
  schema: unknown,
  usedNames = new Set<string>(),
  forbiddenKeyword?: string,
  isRoot = true,
): string | undefined {
  if (!isObject(schema)) return undefined;
  const name = schema['x-mcp-header'];
  if (name !== undefined) {
    const mark = `x-mcp-header ${JSON.stringify(name)}`;
    if (forbiddenKeyword || isRoot)
      return `${mark} is ${forbiddenKeyword ? `inside "${forbiddenKeyword}"` : 'on the schema itself'}, but only "properties" may lead to one`;
    if (typeof name !== 'string' || !HEADER_NAME.test(name)) return `${mark} is not a header name`;
    if (usedNames.has(name.toLowerCase())) return `${mark} is used twice`;
    if (!['string', 'integer', 'boolean'].some((type) => type === schema.type))
      return schema.type === undefined
        ? `${mark} is on a value with no "type" of its own`
        : `${mark} is on a value of type ${[schema.type].flat().join(' or ')}`;
    usedNames.add(name.toLowerCase());
  }
  for (const [keyword, value] of Object.entries(schema)) {
    const inner =
      NAMING.test(keyword) && isObject(value) ? Object.values(value) : NESTING.test(keyword) ? [value].flat() : [];
    for (const child of inner) {
      const fault = paramHeaderFault(
        child,
        usedNames,
        forbiddenKeyword ?? (keyword === 'properties' ? undefined : keyword),
        false,
      );
      if (fault) return fault;
    }
  }
  return undefined;
}
