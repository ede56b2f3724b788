import { defineConfig } from 'vite';
import { inlineWorker } from '../scripts/inline-worker.mjs';

export default defineConfig({
  base: './',
  plugins: [inlineWorker],
  build: { rollupOptions: { input: ['index.html', 'panel.html', 'gallery.html'] }, chunkSizeWarningLimit: 700 },
});
