"""The English verbs by which tools say what they do."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


READ_VERBS = _words("""
    get list search find read fetch lookup retrieve describe show view query count check inspect browse calculate
    compute estimate compare explain summarize summarise preview analyze analyse predict
""")
# In a description they read too. As a name's first word they may not: `return_item`, `convert_lead`, `track_event`.
DESCRIBING_VERBS = READ_VERBS | _words("""
    return provide give obtain determine display identify see look tell answer extract locate filter discover explore
    recommend suggest forecast evaluate validate verify detect track convert translate access load solve think scrape
    crawl download
""")
WRITE_VERBS = _words("""
    accept ack acknowledge activate add adjust allocate append apply approve archive assign attach authorize ban bill
    block book build burn buy cancel capture change charge checkin checkout claim clean clear clone close commit
    confirm consume copy create credit deactivate debit decline decrement deduct del delete deploy deposit dequeue
    destroy detach disable discard dismiss dispatch do drop edit email empty enable enqueue enroll erase escalate exec
    execute expire fix flag flush follow forward freeze generate grant import increment init initiate insert install
    invalidate invite invoke issue kill launch link lock log mail make mark merge migrate mint modify move mutate
    notify open order overwrite patch pause pay place pop post provision publish purchase purge push put rebook reboot
    record redeem refresh refund regenerate register reissue reject release remove rename renew reopen replace reply
    report request reschedule resend reserve reset resolve restart restore resume retry return revert revoke rotate
    run save schedule sell send set share ship sign spend start stop store submit subscribe suspend switch sync
    terminate toggle transfer trash trigger truncate unfollow vote unblock unfreeze uninstall unlink unlock
    unsubscribe update upgrade upload upsert void waive wipe wire withdraw write
""")
# Write verbs that name a thing when they follow a read verb: `get_order`, `list_refund_requests`.
ALSO_NOUNS = _words("""
    archive bill block book build capture change charge checkout claim commit credit debit deploy deposit email empty
    flag import invite issue link lock log mail merge open order patch pay place post purchase record refund release
    reply report request return run schedule share ship spend store sync transfer trash trigger update upgrade upload
    wire
""")
# And those that do so before a word for information: `order_status`, `email_search`.
SUBJECT_NOUNS = _words("bill book claim credit email issue order purchase refund store transfer")
# What a description tells the model to do with the tool, or says of an answer: "Set `limit`", "Make sure", "Returns".
HARMLESS_IN_PROSE = _words(
    "do make return set add follow confirm reply report request resolve start stop retry run put"
)

# They are never nouns, so they read after any prefix: `acme_get_user`.
NEVER_NOUNS = _words("get find fetch lookup retrieve describe")
SERVICES = _words("""
    airtable arxiv asana aws azure bing brave calendar confluence crm discord docker docs drive duckduckgo exa faq
    file firecrawl gcp gdrive git github gitlab gmail google hubspot internet jira k8s kb linear maps news notion
    outlook s3 salesforce sentry shopify slack stripe tavily trello vector web wiki wikipedia youtube zendesk
""")
ARITHMETIC = _words("add subtract multiply divide sum power sqrt average modulo")
JOINERS = _words("and or then n else")
DETERMINERS = _words("a an the it its them their his her your this these those all any each every one new another")
