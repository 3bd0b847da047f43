# Kinds of spreadsheet, written by a model. "|" parts alternatives, and {} is where a value goes.
# A column has labels and ways to speak of it. `whose` asks for one row's value. `with` picks rows.
# An amount has `range`, `above` and `below`, `most` and `least`, and `total`, which takes a `with`.
# `did` asks for one value's money, and `counted` for the number of things of one sort.
- file: expenses|spending|costs 2024|purchases|card statement
  rows: expense/expenses|purchase/purchases|payment/payments
  name: {label: Item|Description|What, values: things}
  kinds:
    - {label: Category|Type, values: Travel|Software|Meals|Training|Hardware|Postage, with: "on {}|for {}|in the {} category", whose: "What category is {} in"}
    - {label: Paid by|Employee|Claimant, values: people, with: "by {}|paid by {}|claimed by {}", whose: "Who paid for {}|Who claimed {}", did: "How much did {} spend|How much has {} claimed|What did {} spend", who: "Who spent the most|Who claimed the most money"}
    - {label: Vendor|Supplier|Merchant, values: firms, with: "from {}|at {}|with {}", whose: "Where did we buy {}|Who sold us {}", did: "How much did we pay {}|How much have we spent with {}", who: "Which vendor did we pay the most|Where did most of the money go"}
  amounts:
    - {label: Amount|Cost|Total|Amount (GBP), range: [5, 2500], money: true, above: "over {}|above {}|costing more than {}", below: "under {}|below {}", most: biggest|most expensive|largest, least: smallest|cheapest, total: "How much did we spend{}|How much was spent{}|What did we pay{} in total|Total spend{}|How much money went{}", whose: "How much was {}|What did {} cost"}
  day: {label: Date|Paid on, verb: made|paid, whose: "When did we pay for {}|When was {} bought", most: latest|most recent, least: earliest}
- file: staff|employees|team|people|payroll|directory
  rows: employee/employees|person/people|staff member/staff
  who: true
  name: {label: Name|Employee|Full name, values: people}
  kinds:
    - {label: Department|Team|Dept, values: Finance|Sales|Engineering|Legal|Support|Marketing, with: "in {}|in the {} team|working in {}", whose: "Which department is {} in|What team is {} on"}
    - {label: Office|Location|Site|City, values: places, with: "in {}|based in {}|at the {} office", whose: "Where does {} work|Where is {} based"}
    - {label: Manager|Reports to|Line manager, values: people, with: "reporting to {}|managed by {}|under {}", whose: "Who is {}'s manager|Who does {} report to|Who manages {}"}
    - {label: Role|Job title|Position, values: Analyst|Designer|Accountant|Technician|Director, with: "working as {}|with the title {}", whose: "What does {} do|What is {}'s job"}
  amounts:
    - {label: Salary|Annual pay|Pay, range: [21000, 98000], money: true, above: "earning more than {}|paid over {}|on more than {}", below: "earning less than {}|paid under {}", most: highest paid|best paid, least: lowest paid, total: "What is the total payroll{}|How much do we pay people{} altogether", whose: "How much does {} earn|What does {} make", who: "Who earns the most|Who is paid the most/Who earns the least"}
    - {label: Age, range: [19, 67], above: "older than {}|over {}", below: "younger than {}|under {}", most: oldest, least: youngest, whose: "How old is {}"}
    - {label: Leave days|Days off|Holiday left, range: [0, 30], whose: "How many days off does {} have"}
  day: {label: Start date|Hired|Joined, verb: hired|taken on, whose: "When did {} start|When did {} join", most: newest|most recently hired, least: longest-serving}
- file: inventory|stock|products|price list|catalogue
  rows: product/products|item/items
  name: {label: Product|Item|Name, values: things}
  kinds:
    - {label: Supplier|Maker|Brand, values: firms, with: "from {}|supplied by {}|made by {}", whose: "Who supplies {}|Who makes {}"}
    - {label: Warehouse|Store|Kept in, values: places, with: "in {}|stored in {}|kept at {}", whose: "Where is {} kept|Where do we store {}"}
    - {label: Colour|Color, values: Red|Green|Black|White|Blue, with: "in {}|that are {}", whose: "What colour is {}"}
  amounts:
    - {label: Price|Unit price|Unit cost, range: [2, 900], money: true, above: "costing more than {}|priced above {}|over {}", below: "cheaper than {}|under {}|that cost less than {}", most: most expensive|dearest|priciest, least: cheapest|least expensive, whose: "How much is {}|How much does {} cost"}
    - {label: Quantity|In stock|Units|Qty, range: [0, 400], counted: "How many {}s do we have|How many {}s are in stock|How many {}s are left", total: "How many units do we have{}|How much stock is there{}", whose: "How many {} do we have|How many {} are in stock"}
    - {label: Weight|Weight (kg), range: [1, 80], above: "heavier than {}|weighing over {}", below: "lighter than {}", most: heaviest, least: lightest, whose: "How heavy is {}|What does {} weigh"}
  day: {label: Last ordered|Restocked, verb: ordered|restocked, whose: "When was {} last ordered", most: most recently ordered, least: earliest ordered}
- file: sales|orders|invoices|revenue|bookings
  rows: order/orders|sale/sales|invoice/invoices
  name: {label: Order no|Invoice|Reference, values: codes}
  kinds:
    - {label: Customer|Client|Account, values: firms, with: "to {}|from {}|for {}", whose: "Who placed {}|Who is {} for", did: "How much did {} spend|How much has {} bought from us|What did {} pay us|How much did we bill {}", who: "Who is our biggest customer|Which customer spent the most"}
    - {label: Region|Territory|Area, values: North|South|East|West|Central, with: "in the {}|in the {} region|from the {}", did: "How much did the {} sell|How much did the {} region bring in", who: "Which region sold the most|Which region brought in the most money"}
    - {label: Sales rep|Seller|Owner, values: people, with: "by {}|handled by {}|closed by {}", whose: "Who handled {}", did: "How much did {} sell|How much business did {} close", who: "Who sold the most|Who is the top seller"}
    - {label: Product|Item|Article, values: goods, with: "for {}s|of {}s", whose: "What was {} for"}
    - {label: Status|State, values: Paid|Overdue|Cancelled|Pending, with: "that are {}|marked {}", before: true, whose: "What is the status of {}"}
  amounts:
    - {label: Amount|Value|Revenue|Total, range: [80, 40000], money: true, above: "worth more than {}|over {}", below: "worth less than {}|under {}", most: biggest|largest|most valuable, least: smallest, total: "What were sales{}|What was our revenue{}|How much did we take{}|How much did we sell{}|What is the revenue{}|How much did we make{}|What were total sales{}", whose: "How much is {} worth"}
    - {label: Units|Quantity|Units sold, range: [1, 90], counted: "How many {}s did we sell|How many {}s were sold|How many {}s have been ordered|How many {}s did we ship", total: "How many units were sold{}|How many units did we ship{}"}
  day: {label: Date|Order date|Issued, verb: placed|issued, whose: "When was {} placed", most: latest|newest|most recent, least: oldest|earliest}
- file: tickets|issues|incidents|requests|repairs
  rows: ticket/tickets|issue/issues|request/requests
  name: {label: Ticket|ID|Key, values: codes}
  kinds:
    - {label: Status, values: Open|Closed|Blocked|Waiting, with: "that are {}|still {}", before: true, whose: "What is the status of {}"}
    - {label: Priority|Severity, values: High|Low|Medium|Critical, with: "with {} priority|marked {}", before: true, whose: "How urgent is {}"}
    - {label: Assignee|Assigned to|Owner, values: people, with: "assigned to {}|owned by {}", whose: "Who is working on {}|Who owns {}"}
  amounts:
    - {label: Hours|Hours spent|Time (h), range: [1, 60], above: "that took more than {} hours", below: "that took under {} hours", most: longest|slowest, least: quickest|shortest, total: "How many hours were spent{}|How much time was logged{}", whose: "How long did {} take"}
  day: {label: Opened|Created|Reported on, verb: opened|raised|reported, whose: "When was {} opened", most: newest|latest, least: oldest}
- file: projects|grants|contracts|portfolio
  rows: project/projects
  name: {label: Project|Name|Title, values: titles}
  kinds:
    - {label: Lead|Manager|Contact, values: people, with: "led by {}|run by {}", whose: "Who leads {}|Who is in charge of {}|Who runs {}"}
    - {label: Client|Funder|Sponsor, values: firms, with: "for {}|funded by {}", whose: "Who pays for {}|Who is {} for"}
    - {label: Phase|Status, values: Active|Paused|Finished|Planned, with: "that are {}", before: true}
  amounts:
    - {label: Budget|Funding, range: [4000, 800000], money: true, most: biggest|best funded, least: smallest, total: "How much is budgeted{}|What is the overall budget{}", whose: "How much money does {} have"}
    - {label: Progress|Complete, range: [0, 100], percent: true, above: "more than {} done", below: "less than {} complete", most: most advanced, least: least advanced, whose: "How far along is {}"}
  day: {label: Deadline|Due|End date, verb: due|ending, whose: "When is {} due|When does {} end", most: last due, least: soonest due}
- file: rivers|trails|routes|bridges
  rows: river/rivers|trail/trails|route/routes|bridge/bridges
  is_named_by_file: true
  name: {label: Name, values: titles}
  kinds:
    - {label: Country|Region, values: countries, before: true, with: "in {}|found in {}", whose: "Where is {}|Which country is {} in"}
  amounts:
    - {label: Length|Length (km)|Distance, range: [3, 4000], above: "longer than {}", below: "shorter than {}", most: longest, least: shortest, total: "How many kilometres are there{} in all", whose: "How long is {}"}
    - {label: Elevation|Height|Altitude, range: [5, 2900], above: "higher than {}", below: "lower than {}", most: highest, least: lowest, whose: "How high is {}"}
    - {label: Width|Width (m), range: [2, 300], above: "wider than {}", below: "narrower than {}", most: widest, least: narrowest, whose: "How wide is {}"}
- file: rooms|venues|spaces
  rows: room/rooms|venue/venues
  name: {label: Room|Name|Space, values: titles}
  kinds:
    - {label: Building|Site, values: places, with: "in {}|at {}", whose: "Where is {}|Which building is {} in"}
    - {label: Booked by|Keyholder, values: people, with: "booked by {}|held by {}", whose: "Who has booked {}"}
  amounts:
    - {label: Capacity|Seats, range: [4, 300], above: "that hold more than {} people|seating over {}", below: "that seat fewer than {}", most: largest|biggest, least: smallest, total: "How many seats are there{}", whose: "How many people fit in {}|How many does {} seat"}
    - {label: Hourly rate|Fee|Hire charge, range: [10, 250], money: true, above: "costing more than {}", below: "cheaper than {}|under {}", most: most expensive, least: cheapest, whose: "How much does it cost to hire {}"}
- file: grades|students|results|class list
  rows: student/students|pupil/pupils
  who: true
  name: {label: Student|Name, values: people}
  kinds:
    - {label: Course|Subject|Class, values: Biology|History|Algebra|Music|Physics, with: "in {}|taking {}|studying {}", whose: "What is {} studying"}
    - {label: Tutor|Teacher, values: people, with: "taught by {}", whose: "Who teaches {}"}
  amounts:
    - {label: Score|Mark|Exam, range: [20, 100], above: "scoring above {}|who got more than {}", below: "scoring below {}|who got under {}", most: best|top|highest scoring, least: worst|lowest scoring, whose: "What did {} score|What did {} get", who: "Who scored highest|Who did best/Who did worst|Who scored lowest"}
    - {label: Absences|Days missed, range: [0, 25], total: "How many days were missed{}", whose: "How many days did {} miss", who: "Who missed the most days/Who missed the fewest days"}
  day: {label: Born|Date of birth|DOB, verb: born, whose: "When was {} born|When is {}'s birthday", most: youngest, least: oldest}
- file: fleet|vehicles|vans|equipment
  rows: vehicle/vehicles|van/vans
  name: {label: Registration|Asset tag|Vehicle, values: codes}
  kinds:
    - {label: Driver|Assigned to, values: people, with: "driven by {}|assigned to {}", whose: "Who drives {}|Who has {}"}
    - {label: Depot|Base, values: places, with: "at {}|based in {}", whose: "Where is {} based"}
    - {label: Fuel, values: Diesel|Electric|Petrol|Hybrid, with: "that are {}|running on {}", before: true}
  amounts:
    - {label: Mileage|Miles, range: [900, 190000], above: "that have done more than {} miles", below: "with under {} miles", most: most driven, least: least used, total: "How many miles have been driven{}", whose: "How many miles has {} done"}
    - {label: Top speed|Speed, range: [60, 140], above: "faster than {}", below: "slower than {}", most: fastest, least: slowest, whose: "How fast is {}"}
  day: {label: Bought|Purchase date, verb: bought|purchased, whose: "When did we buy {}", most: newest, least: oldest}
- file: donations|gifts|contributions
  rows: donation/donations|gift/gifts
  name: {label: Receipt|Ref, values: codes}
  kinds:
    - {label: Donor|From|Name, values: people, with: "from {}|by {}", did: "How much did {} give|How much has {} donated", who: "Who gave the most|Who is our most generous donor"}
    - {label: Campaign|Appeal|Fund, values: titles, with: "for {}|to {}", did: "How much did {} raise|What did {} bring in", who: "Which campaign raised the most"}
    - {label: Method|Channel, values: Cash|Card|Cheque|Online, with: "by {}", before: true}
  amounts:
    - {label: Amount|Sum|Gift, range: [5, 5000], money: true, above: "over {}|of more than {}", below: "under {}", most: largest|biggest, least: smallest, total: "How much was donated{}|How much did we raise{}|How much was given{}"}
  day: {label: Date|Received, verb: received|made, most: latest, least: earliest}
- file: members|patients|residents|players|volunteers
  rows: member/members|patient/patients|resident/residents|player/players|volunteer/volunteers
  is_named_by_file: true
  who: true
  name: {label: Name, values: people}
  kinds:
    - {label: Town|City|Home, values: places, with: "from {}|living in {}", whose: "Where does {} live|Where is {} from"}
    - {label: Nationality|Country, values: countries, before: true, with: "from {}"}
  amounts:
    - {label: Age, range: [8, 90], above: "older than {}", below: "younger than {}", most: oldest|eldest, least: youngest, whose: "How old is {}"}
    - {label: Height|Height (cm), range: [120, 205], above: "taller than {}", below: "shorter than {}", most: tallest, least: shortest, whose: "How tall is {}"}
    - {label: Rank|Ranking|Place, range: [1, 40], most: worst ranked|lowest placed, least: best ranked|top-ranked}
- file: branches|schools|stations|clinics
  rows: branch/branches|school/schools|station/stations|clinic/clinics
  is_named_by_file: true
  name: {label: Name, values: titles}
  kinds:
    - {label: City|Location, values: places, with: "in {}", whose: "Where is {}"}
    - {label: Head|Director, values: people, with: "run by {}", whose: "Who runs {}"}
  amounts:
    - {label: Staff|Employees|Headcount, range: [3, 400], above: "with more than {} staff", total: "How many staff are there{}|How many people work{}|How many employees do we have{} in total", whose: "How many people work at {}|How many staff does {} have"}
    - {label: Visitors|Visits, range: [200, 90000], most: busiest, least: quietest, total: "How many visitors were there{}", whose: "How many visitors did {} have"}
    - {label: Founded|Year opened, range: [1890, 2020], above: "founded after {}", below: "opened before {}", most: newest|youngest, least: oldest}
- file: customers|clients|accounts|suppliers|partners
  rows: customer/customers|client/clients|supplier/suppliers|partner/partners
  is_named_by_file: true
  name: {label: Name|Company|Firm, values: firms}
  kinds:
    - {label: Contact|Account owner|Buyer, values: people, with: "looked after by {}|managed by {}", whose: "Who looks after {}|Who is our contact at {}"}
    - {label: Country, values: countries, before: true, with: "in {}|based in {}", whose: "Where is {} based"}
    - {label: Sector|Industry, values: Retail|Health|Energy|Education|Logistics, with: "in {}", before: true}
  amounts:
    - {label: Since|Year joined|Signed in, range: [1995, 2024], above: "that joined after {}", below: "that joined before {}", most: newest|most recent, least: oldest|longest-standing, whose: "Since when have we worked with {}", who: "Who came to us last/Who have we worked with the longest|Who has stayed with us longest"}
    - {label: Balance|Outstanding|Owed, range: [0, 30000], money: true, above: "owing more than {}", below: "owing less than {}", total: "How much are we owed{}", whose: "How much does {} owe", who: "Who owes the most/Who owes the least"}
- file: books|library|films|titles
  rows: book/books|title/titles
  name: {label: Title|Book, values: titles}
  kinds:
    - {label: Author|Writer, values: people, with: "by {}|written by {}", whose: "Who wrote {}"}
    - {label: Genre|Shelf, values: Crime|Poetry|Fantasy|Travel|Science, with: "in {}|shelved under {}", before: true}
    - {label: Publisher, values: firms, with: "from {}|published by {}", whose: "Who published {}"}
  amounts:
    - {label: Pages, range: [60, 950], above: "longer than {} pages", below: "shorter than {} pages", most: longest|thickest, least: shortest, whose: "How long is {}|How many pages does {} have"}
    - {label: Rating|Stars, range: [1, 10], above: "rated above {}", below: "rated below {}", most: best rated|most popular, least: worst rated}
    - {label: Loans|Times borrowed, range: [0, 200], most: most borrowed, least: least borrowed, total: "How many loans were there{}"}
  day: {label: Published|Release date, verb: published|released, whose: "When did {} come out", most: newest|latest, least: oldest}
