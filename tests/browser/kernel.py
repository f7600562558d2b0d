from playwright.sync_api import expect


def wait_for_kernel(page):
    """The toolbar says "idle" before there is a kernel, and a cell run then is silently skipped."""
    expect(page.locator(".jp-StatusBar-TextItem", has_text="| Idle")).to_be_visible()


def click_run_all(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
