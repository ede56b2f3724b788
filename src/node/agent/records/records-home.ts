import { RECORDS_PATH } from '../../../model/product.js';
import type { Proposal } from '../../../model/types.js';
import type { ProjectFiles } from '../../../project/project-files.js';
import { readProposals, writeProposal } from '../../../project/proposals.js';

export interface Fetched {
  /** A records file, if there is one. */
  text?: string | null;
  /** By record id. */
  proposals: Map<string, Proposal>;
  /** What the reader should know of the list. */
  notes: string[];
}

/** Where an agent's flags come from, and its proposals go. */
export interface RecordsHome {
  /** For messages. */
  name: string;
  /** Said with each verdict. */
  caveat?: string;
  /** With `id`, the other records may be left out. */
  fetch(id?: string): Promise<Fetched>;
  propose(proposal: Proposal): Promise<void>;
}

export function projectHome(files: ProjectFiles): RecordsHome {
  return {
    name: RECORDS_PATH,
    async fetch() {
      const [text, { proposals, broken }] = await Promise.all([files.read(RECORDS_PATH), readProposals(files)]);
      return { text, proposals, notes: broken.map(({ error }) => error) };
    },
    propose: (proposal) => writeProposal(files, proposal),
  };
}
