import type { CookieJar } from 'tough-cookie';

/** One server's cookies, in memory only. A load balancer uses them to keep a session on one machine. */
export class Cookies {
  private jar?: Promise<CookieJar>;

  /** A copy of `headers` with the cookies for `url`. One that the user configured wins. */
  async addTo(headers: Headers, url: URL): Promise<Headers> {
    const all = new Headers(headers);
    const own = headers.get('cookie')?.split(/;\s*/) ?? [];
    const kept = (await this.jar)?.getCookiesSync(url.href, { sort: true }) ?? [];
    const others = kept.filter(({ key }) => !own.some((pair) => pair.startsWith(`${key}=`)));
    if (others.length) all.set('cookie', [...own, ...others.map((cookie) => cookie.cookieString())].join('; '));
    return all;
  }

  async keep({ headers }: Response, url: URL): Promise<void> {
    for (const cookie of headers.getSetCookie()) {
      // eslint-disable-next-line no-restricted-syntax -- It is slow to load, and most servers set no cookie.
      const jar = await (this.jar ??= import('tough-cookie').then(({ CookieJar }) => new CookieJar()));
      // One that is malformed or meant for another domain is dropped, as a browser does.
      jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
  }
}
