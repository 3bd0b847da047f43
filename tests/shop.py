"""A small firm's spreadsheets, and the same facts as a graph."""

FILES = {
    "staff.csv": """Staff ID,Name,Team,Salary,Started,Shop ID
1,Ines Duarte,Sales,"£31,000",3 March 2019,1
2,Omar Haddad,Sales,"£28,500",14 July 2021,1
3,Greta Lund,Support,"£26,000",2 March 2021,2
4,Kai Novak,Finance,"£44,000",30 November 2016,1
5,Priya Chen,Support,"£28,500",,2
6,Hugo Ek,sales,"£35,250",9 January 2022,3
Total,,,"£193,250",,
""",
    "shops.csv": """Shop ID,Shop,City,Products
1,Harbour Books,Leeds,410
2,Cedar Books,Porto,9200
3,Lantern Maps,Leeds,75
4,Willow Prints,Ghent,n/a
""",
    "evaluation.csv": """Staff ID,Year,Bonus
1,2023,3000
1,2024,3200
2,2024,1500
4,2023,2900
""",
}
GRAPH = """
@prefix : <http://example.org/rivers/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
:River a owl:Class ; rdfs:label "river" .
:Country a owl:Class ; rdfs:label "country" .
:length a owl:DatatypeProperty ; rdfs:label "length" .
:flowsThrough a owl:ObjectProperty ; rdfs:label "flows through" .
:alva a :River ; rdfs:label "Alva" ; :length 120 ; :flowsThrough :norland .
:brenna a :River ; rdfs:label "Brenna" ; :length 860.5 ; :flowsThrough :norland, :estmark .
:corrib a :River ; rdfs:label "Corrib" ; :length 45 ; :flowsThrough :norland .
:norland a :Country ; rdfs:label "Norland" ; :population 5000000 .
:estmark a :Country ; rdfs:label "Estmark" ; :population 1200000 .
:sudia a :Country ; rdfs:label "Sudia" ; :population 800000 .
"""


def write_files(folder):
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    return folder
