"""What a verb in a path, an operation's id or its summary says that the call does."""

import re

from providergen.vocabulary import word_set

ADDING_VERBS = word_set("add create enable insert new register")
# After a collection's path, these bring a new member into it.
BRINGING_VERBS = word_set("enroll generate import issue provision register upload")
ATTACHING_VERBS = word_set("assign associate attach bind grant invite join link")
CHANGING_VERBS = word_set("change edit modify patch rename replace update")
UPSERTING_VERBS = word_set("configure overwrite save set store upsert write")
APPENDING_WORDS = word_set("add added addition additional append extend insert")
REMOVING_WORDS = word_set("delete detach removal remove removed revoke unassign unlink")
REPLACING_VERBS = word_set("overwrite replace set sync")
# A POST with any other word, such as `rebuild` or `restore`, may do more than set a value.
SETTING_VERBS = word_set("change configure edit modify move rename resize scale set tune update")
ENDING_VERBS = word_set(
    "archive cancel close deactivate decommission delete deprovision destroy purge retire revoke",
    "shutdown teardown terminate trash",
)
BULK_WORDS = word_set("batch bulk mass")
SELECTING_WORDS = word_set("given more multiple selected several specified")
QUANTIFIERS = ("all", "each", "every", "many", "matching", "multiple", "several")
SAYS_IF_ABSENT = re.compile(r"if (it|they|one|none|the \w+) (does ?n[o']t|do not) (already )?exist")
SAYS_UPSERT = re.compile(
    r"upsert|creat\w* ?(or|/) ?(updat|replac|overwrit)|(update|replace)s? ?(or|/) ?creat"
    r"|(already exists|exists already)[^.]*(updat|replac|overwrit|return)",
    re.IGNORECASE,
)
QUERY_VERBS = word_set("filter find list lookup paginate query search")
STEP_OF_VERB = {
    **dict.fromkeys(("add", "create", "new"), "create"),
    **dict.fromkeys(("get", "show"), "read"),
    **dict.fromkeys(("edit", "modify", "update"), "update"),
    **dict.fromkeys(("delete", "destroy", "remove"), "delete"),
}
# A path that ends in one of these does something, and names no object.
ACTION_WORDS = word_set(
    "action batch bulk cancel count execute find invoke login lookup query restart search start",
    "stop test validate validation verify",
)
# These take a resource's fields, and leave the resource as it is.
HARMLESS_VERBS = word_set(
    "check clone copy duplicate export fork login preview query search test validate verify"
)
ADJUSTING_VERBS = word_set(
    "change decrease disable enable increase lower raise reset rotate set switch update upgrade"
)
ACTION_PREFIXES = word_set("batch bulk search validate")
