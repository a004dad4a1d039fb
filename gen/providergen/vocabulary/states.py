"""The states that an object or a job goes through."""

import re

from providergen.vocabulary import word_set

PROVISIONING_FIELDS = ("provisioningstate", "provisioningstatus")
STATE_FIELDS = (*PROVISIONING_FIELDS, "lifecyclestate", "state", "status")
PENDING_STATES = word_set(
    "building configuring creating deleting deploying deprovisioning destroying initializing",
    "inprogress installing modifying provisioning reprovisioning resizing starting terminating",
    "updating upgrading",
)
QUEUED_STATES = word_set("pending queued")
READY_STATES = word_set(
    "active available created deployed online provisioned ready running succeeded"
)
FAILED_STATES = word_set("error errored failed failure")
FAILED_OUTCOMES = FAILED_STATES | word_set("fail nok")
# A TERMINATED machine may only be switched off.
GONE_STATES = word_set("deleted destroyed")
# A person decides these, so waiting for one may never end.
REVIEW_STATES = word_set("accepted approved declined rejected verified")
# Only a server reports these. Users choose between "draft" and "published", or "on" and "off".
PROGRESS_VALUE = re.compile(r"ing$|error|fail|progress|provision|queued|unhealthy|unknown")

# A job is taken to have these statuses even if the spec lists none.
PENDING_JOB_STATES = (
    *("accepted", "in_progress", "not_started", "pending", "processing", "queued", "running"),
    *("started", "waiting"),
)
READY_JOB_STATES = (
    *("complete", "completed", "done", "finished", "succeeded", "success", "successful", "ok"),
)
FAILED_JOB_STATES = ("aborted", "canceled", "cancelled", *sorted(FAILED_STATES))
# These count only where the spec lists them.
MORE_READY_JOB_STATES = word_set("applied available finalized processed ready true")
MORE_FAILED_JOB_STATES = word_set("expired faulted rejected timedout timeout")

JOB_STATUS_FIELDS = word_set("done phase state status")
JOB_NOUNS = word_set("job operation task")
# Started and watched, but not managed, unless the API can also delete them.
RUN_NOUNS = word_set("analysis build execution export job run scan task")
JOB_RESULT_WORDS = word_set("created entity object output resource result target")
JOB_RESULT_FIELDS = (
    *("resource_location", "resource_id", "target_id", "result", "response", "resource"),
)
