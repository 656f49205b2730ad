"""Read the pages in Chromium. The `page` fixture opens it."""


def column(page, number):
    return page.locator(f"#students tbody tr:visible td:nth-child({number})").all_inner_texts()


def row_of(page, student):
    return page.locator(f"#students tbody tr[data-names$=' {student}']")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
