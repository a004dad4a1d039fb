"""Nouns in paths, titles and hosts."""

from providergen.vocabulary import word_set

API_PREFIXES = ("api", "rest")
# These report on the API or the caller, and are no object.
REPORT_NOUNS = word_set("health healthz info me ping status version whoami")
# What may follow an item's path in its read. `/parent` and `/latest` have its schema too.
VIEW_NOUNS = word_set(
    "config configuration definition describe detail full info information inspect json metadata",
    "overview property read summary view",
)
# Nearly everything in an API lives under one of these, so they tell nothing apart.
SCOPE_NOUNS = word_set(
    "account location namespace region resource_group subscription tenant version workspace zone"
)
# Whoever calls the API, as in `/user/keys`.
CALLER_NOUNS = word_set("account admin me self user")
# A name made only of these leaves the reader asking "of what?".
VAGUE_NOUNS = word_set(
    "access alert attachment check client cluster config configuration credential data default",
    "destination endpoint entry execution instance item key namespace option permission policy",
    "range record rule schedule schema secret session setting source status token type value",
    "variable",
)
# In a schema's name, these say what it is used for.
SCHEMA_ROLES = word_set("body create dto input model new request schema spec update")
# What the `{owner}` of `/repos/{owner}/{repo}` may be.
OWNER_NOUNS = word_set("org organisation organization owner user username")
OPTIONS_NOUNS = word_set("details options preferences settings")
SETTINGS_NOUNS = word_set("config configuration settings")
# Any vendor's title or host may have these.
TITLE_FILLER = word_set(
    "admin api apis backend docs documentation fastapi for http json localhost management official",
    "open openapi public reference rest restful server service spec specification swagger the web",
    "www",
)
# These name the provider only if neither another word of the title nor the server does.
GENERIC_TITLE_WORDS = word_set(
    "client cloud console control core customer data developer developers endpoints external guide",
    "integration internal manual my partner plane platform portal product services user",
)
STREAM_NOUNS = word_set("stream streaming watch")
# A host under one of these is named by its first label.
HOSTING_DOMAINS = word_set("appspot azurewebsites herokuapp netlify onrender vercel")
# As in `example.co.uk`.
SECOND_LEVEL_DOMAINS = word_set("ac co com gov net org")
