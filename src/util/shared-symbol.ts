/** A test keeps it equal to package.json's. */
export const VERSION = '0.1.0';

/** A key that copies of this package on one page share, if they are of one version. Other versions' objects differ. */
export const sharedSymbol = (name: string): symbol => Symbol.for(`mcp-inspector-elements@${VERSION}.${name}`);
