/** The lower-case words of a name, in any of the usual spellings. */
export const wordsOfName = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);

/** Narrower than the rule for settings: in a tool's data, `key`, `pass` and `signature` are ordinary words. */
const SECRET = new RegExp(
  '(passw(or)?d|pass ?phrase|pass ?code|secret|token|(api|access|private|secret|signing|encryption|master|license|auth) ?key|' +
    '(^| )(passwords|secrets|credentials?|authorization|bearer|cookie|jwt|pin|otp|totp|cvv|cvc|mnemonic)|(db|user|admin|smtp) (pass|pwd))' +
    '( (value|confirm|confirmation|again|hash|code|pem))?$',
);
/** A token that marks a place in a list, or one request. */
const CURSOR =
  /cursor|(page|paging|pagination|next|prev|previous|continuation|continue|sync|delta|resume|resumption|scroll|start|starting|after|before|progress|idempotency|request|max|min|per) ?token$/;
const QUESTION = /^(is|has|use|needs?|requires?|show|include) /;

export const isCursorName = (name: string): boolean => CURSOR.test(wordsOfName(name).join(' '));

/** Whether the name of an argument, or of a field of a result, says that its value is a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOfName(name).join(' ');
  return SECRET.test(words) && !CURSOR.test(words) && !QUESTION.test(words);
}
