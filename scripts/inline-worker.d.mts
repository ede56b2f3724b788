import type { Plugin } from 'vite';

export const inlineWorker: Plugin;
