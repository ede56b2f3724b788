import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  build: { rollupOptions: { input: ['index.html', 'panel.html'] }, chunkSizeWarningLimit: 700 },
});
