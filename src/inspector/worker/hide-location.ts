// As it loads, the validator joins `location.origin` and `location.pathname`, which for a blob is no URL and throws.
Object.defineProperty(globalThis, 'location', { value: undefined });
