export const IS_WINDOWS = process.platform === 'win32';
export const IS_LINUX = process.platform === 'linux';
