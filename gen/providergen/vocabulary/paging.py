"""The parameters and fields by which a list is read page by page."""

from providergen.vocabulary import word_set

# These names mean paging wherever they stand.
_CURSORS = "after continuationtoken cursor marker nexttoken pagetoken skiptoken"
_LAST_IDS = "startingafter"
_PAGES = "page pagenumber"
_OFFSETS = "offset skip"
_SIZES = "limit maxresults pagesize perpage top"
# A data source has no attribute for these, so a word added here takes an attribute from its users.
PAGING_PARAMETERS = word_set(_CURSORS, _LAST_IDS, _PAGES, _OFFSETS, _SIZES, "before endingbefore")

CURSOR_PARAMETERS = word_set(
    _CURSORS,
    "bookmark continuation continue next nextcursor nextpagetoken pageafter pagecursor",
    "paginationtoken startcursor startkey starttoken",
)
LAST_ID_PARAMETERS = word_set(_LAST_IDS, "afterid sinceid")
PAGE_PARAMETERS = word_set(_PAGES, "currentpage pageindex pageno pagenum")
OFFSET_PARAMETERS = word_set(_OFFSETS, "firstresult pageoffset startat startindex")
POSITION_PARAMETERS = CURSOR_PARAMETERS | LAST_ID_PARAMETERS | PAGE_PARAMETERS | OFFSET_PARAMETERS
# Also times and ranges, so these count only beside a page's size.
POSSIBLE_OFFSET_PARAMETERS = word_set("first from start")
PAGE_SIZE_PARAMETERS = word_set(
    _SIZES, "count itemsperpage max maxitems num pagelen pagelimit rows size take"
)
COUNTS_FROM_ZERO = ("zero-based", "0-based", "zero-indexed")

# Where a page usually says what follows it, as the wire spells it and the likeliest first.
NEXT_PAGE_FIELDS = (
    *("next", "next_link", "@odata.nextLink", "next_url", "next_page_url", "next_page_uri"),
    *("next_page", "next_cursor", "next_page_token", "next_token", "next_marker"),
    *("next_offset", "continuation_token", "continue"),
)
TOTAL_FIELDS = (
    *("total_count", "total", "total_items", "total_results", "total_entries"),
    *("total_elements", "total_records", "X-Total-Count", "count"),
)
PAGE_COUNT_FIELDS = ("total_pages", "page_count", "num_pages", "last_page")
HAS_MORE_FIELDS = ("has_more", "has_next", "has_next_page", "more", "is_truncated")

# Words in the name of a field that has the next cursor, and in one that cannot have it.
CURSOR_WORDS = word_set("cursor cursors marker token")
FORWARD_WORDS = word_set("after end next")
NOT_A_NEXT_CURSOR = word_set("before href link links prev previous url")

# Fields of a response that describe the page and not its items.
PAGE_FIELDS = word_set("continue cursor limit more next offset page pages start total")
LIST_METADATA_FIELDS = word_set(
    "apiversion etag first href id kind last object odatacontext requestid resourceversion self",
    "selflink uri url",
)
FILTER_PARAMETERS = word_set("filter filters q query search selector where")
