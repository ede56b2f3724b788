import { createHash, randomUUID } from 'node:crypto';

/** There are no passwords: a real dashboard puts its own sign-in here. */
export const USERS = [
  { name: 'alice', tenant: 'acme', mayReview: true },
  { name: 'bob', tenant: 'acme', mayReview: true },
  { name: 'viewer', tenant: 'acme', mayReview: false },
  { name: 'carol', tenant: 'globex', mayReview: true },
];

const hashOf = (token) =>
  createHash('sha256')
    .update(token ?? '')
    .digest('hex');

/** @param purpose `browser` or `agent`. A token is good for that one alone, for a week. */
export async function issueToken(db, user, purpose) {
  const token = randomUUID();
  const sql = `insert into gateway.logins values ($1, $2, $3, now() + interval '7 days')`;
  await db.query(sql, [hashOf(token), user.name, purpose]);
  return token;
}

export async function userOf(db, token, purpose) {
  const sql = 'select user_name from gateway.logins where token_hash = $1 and purpose = $2 and expires_at > now()';
  const { rows } = await db.query(sql, [hashOf(token), purpose]);
  return USERS.find(({ name }) => name === rows[0]?.user_name);
}

export const revokeToken = (db, token) => db.query('delete from gateway.logins where token_hash = $1', [hashOf(token)]);
