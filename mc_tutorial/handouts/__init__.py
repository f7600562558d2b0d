"""Turns an edition into the files to post: PDF, HTML, a zip and a page of links."""
