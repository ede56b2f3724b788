import { Chunk } from '../shared/chunk.js';

export const formChunk = new Chunk('form', () => import('./schema-form.js'));
