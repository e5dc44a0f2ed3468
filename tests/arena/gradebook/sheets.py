"""Sheets as Moodle and Canvas write them."""

MOODLE = """\ufeffIdentifier,"Full name","ID number",Status,Grade,"Maximum grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 11","Ada L",007,"Submitted for grading",,20.00,Yes,"Sunday, 1 March 2026",-,
"Participant 12","Zoë Müller",,"Submitted for grading",3.00,20.00,Yes,-,-,"=1, ""so""
see me"
"Participant 13","Cy N",009,"No submission",,20.00,Yes,-,-,
"Participant 14","Di O",010,"Submitted for grading",5.00,20.00,No,-,-,
"""
GERMAN_GROUPS = """ID,Status,Gruppe,Bewerter/in,Bewertung,Bestwertung,Workflowstatus,\
"Bewertung kann geändert werden","Zuletzt geändert (Bewertung)"
Teilnehmer/in11,Abgegeben,"R&D_1",,,"10,00",Unbewertet,Ja,-
Teilnehmer/in12,Abgegeben,"Team 1.1",,,"10,00",Unbewertet,Ja,-
Teilnehmer/in13,Abgegeben,"R&D_1",,,"10,00",Unbewertet,Ja,-
Teilnehmer/in14,Abgegeben,"R&D_1",,,"10,00",Unbewertet,Nein,-
Teilnehmer/in15,Abgegeben,"Team 11",,,"10,00",Unbewertet,Ja,-
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),Bots (71),Current Score (2026)
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,"1,000.00",(read only)
"L, Ada",11,007,ada,AI,9.50,,95.00
"Müller, Zoë",12,008,zoe,AI,,3.00,
"N, Cy",13,009,cy,AI,,,
"O, Di",14,010,di,AI,,EX,
"""
