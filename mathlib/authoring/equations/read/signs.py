"""Every relation and arrow that KaTeX knows. One that the checker cannot read is a claim all the same."""

COMMANDS = """
    le ge ne approx in notin to leftarrow not mathrel stackrel bot perp propto varpropto sim nsim simeq cong
    ncong Bumpeq Doteq Join Lsh Rsh Subset Supset Vdash Vvdash approxeq asymp backepsilon backsim backsimeq
    because between blacktriangleleft blacktriangleright bowtie bumpeq circeq curlyeqprec curlyeqsucc dashv
    doteq doteqdot eqcirc eqsim eqslantgtr eqslantless fallingdotseq frown gg ggg gggtr gnapprox gneq gneqq
    gnsim gtrapprox gtreqless gtreqqless gtrless gtrsim gvertneqq imageof impliedby leadsto lessapprox
    lesseqgtr lesseqqgtr lessgtr lesssim ll lll llless lnapprox lneq lneqq lnsim longmapsto mapsfrom
    lvertneqq mapsto models multimap nVDash nVdash ngeq ngeqq ngeqslant ngtr ni nleq nleqq nleqslant nless
    nmid notni nparallel nprec npreceq nshortmid nshortparallel nsubseteq nsubseteqq nsucc nsucceq nsupseteq
    nsupseteqq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nvDash nvdash origof owns
    pitchfork prec precapprox preccurlyeq preceq precnapprox precneqq precnsim precsim restriction
    risingdotseq shortmid shortparallel smallfrown smallsmile smile sqsubset sqsubseteq sqsupset sqsupseteq
    sub sube subset subseteq subseteqq subsetneq subsetneqq succ succapprox succcurlyeq succeq succnapprox
    succneqq succnsim succsim supe supset supseteq supseteqq supsetneq supsetneqq therefore thickapprox
    thicksim trianglelefteq trianglerighteq vDash varsubsetneq varsubsetneqq varsupsetneq varsupsetneqq
    vartriangle vartriangleleft vartriangleright vdash Coloneq Coloneqq coloneq Eqcolon Eqqcolon eqcolon
    eqqcolon Colonapprox colonapprox Colonsim colonsim approxcolon approxcoloncolon simcolon simcoloncolon
    colonequals coloncolonequals equalscolon equalscoloncolon colonminus coloncolonminus minuscolon
    minuscoloncolon coloncolonapprox coloncolonsim Downarrow Leftarrow Lleftarrow Longleftarrow Rrightarrow
    Uparrow Updownarrow circlearrowleft circlearrowright curvearrowleft curvearrowright dashleftarrow
    dashrightarrow downarrow downdownarrows downharpoonleft downharpoonright hookleftarrow hookrightarrow
    leftarrowtail leftharpoondown leftharpoonup leftleftarrows leftrightarrow leftrightarrows
    leftrightharpoons leftrightsquigarrow longleftrightarrow looparrowleft looparrowright nLeftarrow
    nLeftrightarrow nRightarrow nearrow nleftarrow nleftrightarrow nrightarrow nwarrow rightarrowtail
    rightharpoondown rightharpoonup rightleftarrows rightleftharpoons rightrightarrows rightsquigarrow
    searrow swarrow twoheadleftarrow twoheadrightarrow uparrow updownarrow upharpoonleft upharpoonright
    upuparrows darr dArr Darr uarr uArr Uarr harr hArr Harr lArr Larr lrarr lrArr Lrarr rArr Rarr xleftarrow
    xrightarrow xLeftarrow xRightarrow xleftrightarrow xLeftrightarrow xhookleftarrow xhookrightarrow
    xmapsto xrightharpoondown xrightharpoonup xleftharpoondown xleftharpoonup xrightleftharpoons
    xleftrightharpoons xlongequal xtwoheadrightarrow xtwoheadleftarrow xtofrom xrightleftarrows
    xrightequilibrium xleftequilibrium
"""
RANGES = "←⇿ ∈∍ ∝∝ ∤∤ ∦∦ ∴∵ ∹∹ ∼⊋ ⊏⊒ ⊢⊣ ⊥⊸ ⋈⋈ ⋍⋍ ⋐⋑ ⋔⋔ ⋘⋭ ⌢⌣ ⟂⟂ ⟵⟿ ⩴⩴ ⩽⫺"
CONNECTIVES = frozenset({r"\implies", r"\iff"})
RELATIONS = frozenset(
    {
        *"=<>",
        *(rf"\{name}" for name in COMMANDS.split()),
        *(chr(code) for ends in RANGES.split() for code in range(ord(ends[0]), ord(ends[1]) + 1)),
    }
)
# Inside brackets these only separate, as in p(y | x) and KL(p ∥ q).
SEPARATORS = frozenset({r"\mid", r"\parallel", "∣", "∥"})
IN_WORDS = r"[=<>≈≤≥≠]|\\(?:[lgn]eq?|approx)\b"
