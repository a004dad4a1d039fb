"""The fields that a response has around an object, and those that tell of a failure."""

from providergen.vocabulary import word_set

WRAPPER_FIELDS = word_set(
    "content data entries item items records response result results value values"
)
CALL_METADATA_FIELDS = word_set(
    "code count cursor error errors hasmore included limit links message messages meta next",
    "nextlink nextpagetoken offset ok page pagination paging previous requestid resultinfo status",
    "success total totalcount warnings",
)
GROUP_FIELDS = word_set(
    "attributes body config configuration data details meta metadata preferences properties",
    "result settings spec",
)
SUCCESS_FLAGS = word_set("issuccess ok result status succeeded success successful")
FAILURE_FLAGS = word_set("error failed haserror iserror")
OUTCOME_FIELDS = word_set("outcome result stat status")
ERROR_CODE_FIELDS = word_set("code errcode errno errorcode resultcode ret retcode")
FIELD_MASK_NAMES = word_set("fieldmask fieldsmask updatefields updatemask updatemaskfieldpaths")
# What a request may say about a change, beside the change itself.
REMARK_FIELDS = word_set("comment dryrun message reason")
