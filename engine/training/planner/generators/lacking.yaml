# What people ask about a name, written by a model. "|" parts alternatives, and {} is the name.
# After each is a pattern for the labels of the columns that could answer it.
When was {} founded|When was {} set up|In what year did {} open: found|establ|open|year|built|since|creat|start
Who founded {}|Who started {}|Who set up {}: found|creat|owner|author|direct|artist
When was {} born|What is {}'s date of birth|When is {}'s birthday: birth|born|dob
What is {}'s phone number|How do I phone {}|What number do I call for {}: phone|tel|mobile|contact|ext
Where is {} based|Where can I find {}|Where is {}: city|town|locat|address|countr|state|site|office|region|place|venue|head|nation|street|count|build|area|provin|district
How big is {}|What size is {}|How large is {}: size|area|popul|capac|staff|employ|enrol|length|height|weight|number|seat
Who owns {}|Who does {} belong to: own|compan|operat|parent|holder|publish|label
What colour is {}|Which colour does {} come in: colo
What is the email address of {}|How do I email {}: mail|contact
How much does {} weigh|How heavy is {}: weigh|mass|wt|kg|lb|ton
When does {} retire|When did {} leave|When is {}'s last day: retir|left|leav|end|until|to$|term|year|tenure
What languages does {} speak|Which language does {} use: lang
Why did {} close|Why was {} chosen|Why is {} listed: reason|note|cause|why|remark|comment|detail|descr
How much does {} cost|What do we pay for {}|How expensive is {}: cost|price|amount|fee|pay|salar|value|budget|total|rate|charge|rent
Where did {} study|Which school did {} go to: school|colleg|univ|educ|alma|degree|affil
Who is {} married to|Who is {}'s partner: spouse|partner|wife|husband|marri
When is {} open|What time does {} close|What are the opening hours of {}: open|clos|hour|time
What is the website of {}|Where is {} online: web|url|site|link|page
How old is {}|What age is {}: age|birth|born|dob|found|year|built|establ|open
Who designed {}|Who built {}|Who invented {}: design|build|archit|manuf|maker|creat|construct|develop|invent
When does the contract with {} end|When is {} up for renewal: end|renew|expir|until|contract|to$
What is {} allergic to|What does {} eat: allerg|diet|food
How tall is {}|What is the height of {}: height|tall|ht|elev|floor
Who audits {}|Who insures {}|Who inspected {}: audit|insur|inspect
What is {} named after|Where does the name {} come from: named|origin|etym|note
How much does {} earn|What is {} paid|What is {}'s salary: salar|pay|earn|wage|income|revenue|money|profit|prize|worth|sales
Where was {} born|Where did {} grow up: birth|born|home|countr|nation|city|origin|citizen
How long is the warranty on {}|How long does {} last: warrant|durat|length|time|life|minute|year|term
Who is {}'s assistant|Who stands in for {}|Who is {}'s deputy: assist|deput|cover|backup|vice
What awards has {} won|Which prize did {} get: award|prize|hono|medal|result|title|note|gold
How many children does {} have|How many pets does {} have: child|depend|pet|kid
Where does {} park|Which desk is {} at|Which floor is {} on: park|desk|floor|room|seat|office|locat
When was {} last checked|When is {} next due: check|inspect|servic|due|review|last|next|date
Who sponsors {}|Who funds {}|Who pays for {}: sponsor|fund|donor|invest|owner
What is {} made of|Which material is {}: material|made|ingred|type|construct
How far is {} from the station|How long does it take to get to {}: dist|km|mile|time|durat
What is the password for {}|What is the door code at {}: pass|code|pin|login
Which bank does {} use|What is {}'s account number: bank|account|iban
What does {} think of the plan|What did {} say: comment|note|remark|opinion|quote|review
When is {} on holiday|When is {} back: holiday|leave|absen|vacat|return
