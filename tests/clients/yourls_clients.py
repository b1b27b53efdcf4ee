"""What YOURLS clients do, through two of them. yourls.sh runs it."""

import os
import unittest

import pyourls3
import yourls

BASE_URL = os.environ["BASE_URL"]
API_KEY = os.environ["API_KEY"]


class Yourls(unittest.TestCase):
    """The `yourls` package, which sends GET requests."""

    client = yourls.YOURLSClient(f"{BASE_URL}/yourls-api.php", signature=API_KEY)

    def test_a_link_is_made_expanded_and_listed(self) -> None:
        before = self.client.db_stats().total_links
        made = self.client.shorten("https://example.com/?a=1&b=2", keyword="first", title="短 & sweet")
        self.assertEqual((made.shorturl, made.keyword, made.title), (f"{BASE_URL}/first", "first", "短 & sweet"))
        self.assertEqual(self.client.expand("first"), "https://example.com/?a=1&b=2")
        stats = self.client.url_stats(made.shorturl)
        self.assertEqual((stats.url, stats.date, stats.clicks), (made.url, made.date, 0))
        links, totals = self.client.stats("last", 1)
        self.assertEqual((links[0].shorturl, totals.total_links), (made.shorturl, before + 1))

    def test_refusals_become_the_clients_own_errors(self) -> None:
        made = self.client.shorten("https://example.com/taken", keyword="taken")
        with self.assertRaises(yourls.YOURLSHTTPError) as taken:
            self.client.shorten("https://example.com/other", keyword="taken")
        self.assertEqual(taken.exception.response.json()["code"], "error:keyword")
        with self.assertRaises(yourls.YOURLSNoURLError):
            self.client.shorten("")
        with self.assertRaises(yourls.YOURLSNoLoopError):
            self.client.shorten(made.shorturl)
        with self.assertRaises(yourls.YOURLSHTTPError):
            self.client.expand("missing")


class Pyourls3(unittest.TestCase):
    """The `pyourls3` package, which posts forms."""

    client = pyourls3.Yourls(BASE_URL, key=API_KEY)

    def test_a_link_is_made_expanded_and_counted(self) -> None:
        before = int(self.client.stats()["total_links"])
        short_url = self.client.shorten("https://example.com/posted")["shorturl"]
        self.assertEqual(self.client.expand(short_url), "https://example.com/posted")
        self.assertEqual(self.client.url_stats(short_url)["url"], "https://example.com/posted")
        self.assertEqual(int(self.client.stats()["total_links"]), before + 1)

    def test_refusals_become_the_clients_own_errors(self) -> None:
        self.client.shorten("https://example.com/mine", keyword="mine")
        with self.assertRaises(pyourls3.exceptions.Pyourls3APIError):
            self.client.shorten("https://example.com/other", keyword="mine")
        with self.assertRaises(pyourls3.exceptions.Pyourls3APIError):
            self.client.expand("missing")
        with self.assertRaises(pyourls3.exceptions.Pyourls3APIError):
            pyourls3.Yourls(BASE_URL, key="wrong")


if __name__ == "__main__":
    unittest.main(warnings="ignore")  # The clients leave their sockets open.
