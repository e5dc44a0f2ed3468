"""From a class's download, as a course platform or a lecturer made it, to each student's bot.

Start with `students`, which uses the rest in this order:

1. `archives` lists the files of a folder or a zip, and `unpacking` copies them out within limits.
2. `wrappers` finds the class inside any folders and zips that wrap it.
3. `platforms/` reads whose each file is from the name that a course platform gave it.
4. `hand_in` unpacks one student's files. It picks among `versions` of a file, and then picks the
   program with the best `evidence` of a bot.

`mentions` reads which modules and files a program asks for.
"""
