import { Chunk } from '../../base/chunk.js';

export const formChunk = new Chunk('form', () => import('./schema-form.js'));
