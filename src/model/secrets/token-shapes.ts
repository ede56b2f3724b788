import { isSecretName } from './secret-names.js';

/** How the keys of well-known services begin. Lengths are left open, since services change them. */
const PREFIXES = [
  '[sr]k_(?:live|test|prod)_|whsec_', // Stripe
  'gh[pousr]_|github_pat_|glpat-',
  'xox[abeoprs]-|xapp-\\d-', // Slack
  'sk-(?:ant|proj|svcacct|admin|or)-', // Model providers
  'AIza|GOCSPX-|ya29\\.', // Google
  'dckr_pat_|shp(?:at|ca|pa|ss)_|lin_api_|ops_ey',
];
/** These also begin ordinary names, such as `npm_package_version` and `hf_hub_download`. */
const SHORT_PREFIXES = 'gsk_|hf_|npm_|pypi-|SG\\.|ntn_|figd_|glc_|glsa_|hv[sbr]\\.|vc[piark]_';
const WORDS = String.raw`(?:[A-Za-z][a-z]{0,15}\d{0,2}(?:[-_]|(?![\w-]))){1,12}(?![\w-])`;
const PREFIXED = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${PREFIXES.join('|')}|(?:${SHORT_PREFIXES})(?!${WORDS}))[\w-]{6,}(?:\.[\w-]{16,})*`,
  'g',
);

const SHAPES = [
  PREFIXED,
  /(?<![A-Za-z\d])(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/g,
  /(?<![\w-])(?:sk-|dapi)(?=[A-Za-z]*\d)[A-Za-z\d]{20,}/g,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){1,3}(?<!\.)/g, // JWT and JWE
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w\s+/=\\:,]|-(?!-))+(?:-----END [A-Z ]+-----)?/g,
  /(?<=hooks\.slack\.com\/services\/)\w+\/\w+\/\w+/g,
  /(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{11,}[\w=]+/g,
  /(?<=:\/\/[^\s:/@"]{0,100}:)[^\s/@"]+(?=@[\w[])/g, // A password in a URL
];

/** `name=value` and `name: value`, as in a query, a header, a settings file or JSON. */
const PAIR = /(?<![\w-])([\w-]+)\\?["']?(?:=|: ?| = )(?=\\?"([^"\\\n]+)|'([^'\n]+)|([^\s;&,"'\\]{1,4000}))/g;
/** In a text, "token: expired" and `password = read(file)` give nothing away. */
const isOpaque = (value: string): boolean =>
  value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value) && !/[\s()<>{}[\]]/.test(value);

/** The secrets that are recognized by their format alone. A Node host adds what secretlint's rules find. */
export function tokensIn(text: string): string[] {
  const named = [...text.matchAll(PAIR)].flatMap(([, name = '', double, single, bare = '']) => {
    const value = double ?? single ?? bare.replace(/\.$/, '');
    return isOpaque(value) && isSecretName(name) ? value : [];
  });
  return [...SHAPES.flatMap((shape) => text.match(shape) ?? []), ...named];
}
