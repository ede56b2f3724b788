import { followLanguage } from '../../util/format.js';
import { Signal } from '../../util/signals.js';

let language: Signal<string | undefined> | undefined;

/** Undefined for a `lang` that is missing or no language tag. */
function readLanguage(): string | undefined {
  try {
    return Intl.getCanonicalLocales(document.documentElement.lang.trim().replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
}

/** Makes numbers and dates follow `<html lang>`, also when the page changes it. */
export function followPageLanguage(): void {
  if (language) return;
  const signal = (language = new Signal<string | undefined>(readLanguage()));
  new MutationObserver(() => (signal.value = readLanguage())).observe(document.documentElement, {
    attributeFilter: ['lang'],
  });
  followLanguage(() => signal.value);
}
