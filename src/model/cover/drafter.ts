import { isObject, type JsonObject } from '../../util/json/json.js';
import { formatPath, type PathStep } from '../../util/json/path.js';
import type { RecordedStep } from '../compare/evidence.js';
import { listOf, propertiesOf, requiredOf } from '../definitions/subschemas.js';
import { schemaAt, shapeOf, type Variant } from '../schema/form/variants.js';
import type { Tool } from '../types.js';
import type { Option } from './known-values.js';
import { isGuarded, isPlace } from './names.js';
import { optionsFor, type Supplies } from './values.js';

/** Which option each place takes, by its path. Any other takes its first. */
export type Choices = ReadonlyMap<string, number>;

/** A place in an input where there is a choice. */
export interface Slot {
  path: string;
  steps: PathStep[];
  key: string;
  /** How many options it has. The first of an optional one is to be absent. */
  size: number;
  isOptional: boolean;
  /** Absent, as `value` is, when it was left out. */
  variant?: Variant;
  value?: unknown;
}

export interface Draft {
  input: JsonObject;
  needs: RecordedStep[];
  slots: Slot[];
}

type Filling = Partial<Option> & { variant?: Variant };

const MAX_DEPTH = 6;
const MAX_SLOTS = 300;
const MAX_ITEMS = 20;

/** Builds the inputs of one tool. */
export class Drafter {
  private readonly fillings = new Map<string, Filling[]>();

  constructor(
    private readonly tool: Tool,
    private readonly supplies: Supplies,
  ) {}

  build(choices: Choices): Draft {
    const [slots, needs] = [new Array<Slot>(), new Set<RecordedStep>()];
    const fill = (schema: unknown, steps: PathStep[], isOptional: boolean, branch: string): unknown => {
      const path = branch + formatPath(steps);
      const fillings = this.fillingsAt(path, schema, steps, isOptional);
      const chosen = choices.get(path) ?? 0;
      const { variant, value, needs: needed = [] } = fillings[chosen] ?? {};
      const slot: Slot = { path, steps, key: keysOf(steps).at(-1) ?? '', size: fillings.length, isOptional, variant };
      if (steps.length > MAX_DEPTH || slots.push(slot) > MAX_SLOTS || !variant) return undefined;
      for (const step of needed) needs.add(step);
      const inside = (key: PathStep, mayLack = false): unknown =>
        fill(schemaAt(variant.schema, key), [...steps, key], mayLack, `${branch}${chosen}/`);
      if (variant.kind === 'object') {
        const required = requiredOf(variant.schema);
        const keys = [...new Set([...Object.keys(propertiesOf(variant.schema)), ...required])];
        const entries = keys.map((key) => [key, inside(key, !required.includes(key) && !this.isFolderOfWrite(key))]);
        return (slot.value = Object.fromEntries(entries.filter(([, item]) => item !== undefined)));
      }
      if (variant.kind !== 'array') return (slot.value = value);
      const { minItems = 0, maxItems = MAX_ITEMS, prefixItems, items } = variant.schema;
      const length = Math.min(
        Math.max(Number(minItems), listOf(prefixItems ?? items).length, 1),
        Number(maxItems),
        MAX_ITEMS,
      );
      return (slot.value = Array.from({ length }, (_, index) => inside(index)).filter((item) => item !== undefined));
    };
    const input = fill(this.tool.inputSchema, [], false, '');
    return { input: isObject(input) ? input : {}, needs: [...needs], slots };
  }

  /** Left out, it may mean the folder that the server was started in, which is the user's project. */
  private isFolderOfWrite(key: string): boolean {
    return /^(path|cwd|dir|directory|folder)$/.test(key) && isGuarded(key, this.tool) && this.supplies.hasRunFolder;
  }

  private fillingsAt(path: string, given: unknown, steps: PathStep[], isOptional: boolean): Filling[] {
    const known = this.fillings.get(path);
    if (known) return known;
    const { schema, variants } = shapeOf(given, this.tool.inputSchema);
    const isDefault = ({ kind, value }: Variant): boolean => kind === 'const' && value === schema.default;
    // An optional place shows its default by being absent.
    const rankOf = (variant: Variant): number =>
      variant.value === null ? 3 : isDefault(variant) ? (isOptional ? 2 : 0) : 1;
    const fillings = variants
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .flatMap((variant): Filling[] => {
        if (!['string', 'number', 'json'].includes(variant.kind)) return [{ variant, value: variant.value }];
        const scalar = variant.kind === 'json' ? ({ ...variant, kind: 'string' } as const) : variant;
        const options = optionsFor(scalar, keysOf(steps), isOptional, this.tool, this.supplies);
        // The items of a list must often differ.
        const skipped =
          typeof steps.at(-1) === 'number' && !isPlace(keysOf(steps).at(-1) ?? '', this.tool)
            ? Number(steps.at(-1)) % (options.length || 1)
            : 0;
        return [...options.slice(skipped), ...options.slice(0, skipped)].map((option) => ({ ...option, variant }));
      });
    this.fillings.set(path, isOptional ? [{}, ...fillings] : fillings);
    return this.fillings.get(path) as Filling[];
  }
}

const keysOf = (steps: PathStep[]): string[] => steps.filter((step) => typeof step === 'string');
