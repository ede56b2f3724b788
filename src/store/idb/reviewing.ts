// What reading and reviewing whole records takes, which a list of calls does not.
export { hide, restore } from './removal/deletions.js';
export { importReview, moveFlagged, restoreRating, review } from './reviews.js';
export { recordIdsOfTool, recordOf } from './whole-records.js';
