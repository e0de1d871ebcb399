"""How a student's advantages are held against the right ones.

conventions   the ways in which right code lays out its rows, each a `reading`; see `environments` and `skipping`
excuses       rows that cannot be judged after all
comparison    their numbers beside those of any loop
loop          GAE's backward loop, as parts that can each be got wrong
search        the parts that give their numbers
rates         the γ and λ that they really used
afterwards    what they did to the result: normalising, scaling, storing it as integers
entry         where an error enters, whatever it is
doubts        right code that would give the same numbers as a mistake
trial         `calling` a student's own function on the rollouts of `cases`
advice        each mistake's fix, and `trial`'s report
"""
