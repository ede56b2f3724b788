// The build writes the entry itself, from the manifest.
export { componentOf } from './component.js';
export { completeHydratedTags } from './raw-tags.js';
