"""What the command's pages and the server's have in common."""

import html


def naming_scheme(page: bytes, scheme: str) -> bytes:
    """Tells a page's viewer which scheme's labels it shows, since documents do not say."""
    return page.replace(b'data-scheme=""', b'data-scheme="%b"' % html.escape(scheme).encode(), 1)
