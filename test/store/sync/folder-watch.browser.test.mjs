import { expect } from 'chai';
import { FolderFiles } from '../../../src/store/sync/folder-files.ts';
import { newFolder } from '../../support/stored.mjs';

const RECORDS = '.vscode/inspector-records.json';
const LOG = '.mcp-inspector/traffic/a.jsonl';

(globalThis.FileSystemObserver ? it : it.skip)(
  'a linked folder tells of changes, in folders that come and go',
  async () => {
    const root = await newFolder();
    const files = new FolderFiles(root);
    const news = [];
    const stop = files.watch((item) => news.push(item));
    async function hearsOf(path) {
      news.length = 0;
      while (!news.some(({ paths }) => paths?.includes(path))) {
        await files.write(path, String(Math.random()));
        await new Promise((done) => setTimeout(done, 20));
      }
    }
    for (const path of [RECORDS, LOG]) await hearsOf(path);
    await root.removeEntry('.mcp-inspector', { recursive: true });
    await hearsOf(LOG);
    stop();
    expect(news.at(-1)).to.not.have.property('stopped');
  },
);
