import { service } from '../service.js';
import { MessageLog } from './message-log.js';

export const logOf = service('log', () => new MessageLog());
