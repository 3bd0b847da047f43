"""Any MediaWiki as a source of passages, through its Action API."""
