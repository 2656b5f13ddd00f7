"""LTP's 56 semantic dependency labels from the fine ones of SemEval-2016."""

from dataclasses import replace

from ..sentence import Sentence

_ROLES = {
    "AGT": "Agt Aft",
    "EXP": "Exp Poss",
    "PAT": "Pat",
    "CONT": "Cont Prod Cons",
    "DATV": "Datv Comp Orig",
    "LINK": "Clas Belg",
    "TOOL": "Tool",
    "MATL": "Matl",
    "MANN": "Mann Accd",
    "SCO": "Sco",
    "REAS": "Reas Int",
    "TIME": "Time Tini Tfin Tdur TDur Trang",
    "LOC": "Loc Lini Lfin Lthru Dir",
    "MEAS": "Quan Qp Freq Seq Nini Nfin Nvar",
    "STAT": "Stat Sini Sfin Sproc",
    "FEAT": "Desc Nmod Tmod Host",
}
_OTHERS = {
    "eCOO": "eCoo eEqu eRect eSelt eAban ePref eSum",
    "ePREC": "ePrec eCau eCond eSupp eMetd eConc",
    "eSUCC": "eSucc eResu eProg eAdvt ePurp eInf eEfft",
    "mPUNC": "mPunc",
    "mNEG": "mNeg",
    "mRELA": "mConj mPrep",
    "mDEPD": "mAux mTone mTime mRang mMod mFreq mDegr mDir mMaj mPars mSepa mVain mRept mQuaf",
    "Root": "Root",
}
# A role also occurs reversed (r) and with a clause nested in it (d).
_COARSE = {
    prefix + fine: prefix + coarse
    for groups, prefixes in ((_ROLES, ("", "r", "d")), (_OTHERS, ("",)))
    for coarse, group in groups.items()
    for fine in group.split()
    for prefix in prefixes
}


def coarse_graph(sentence: Sentence) -> Sentence | None:
    """The sentence with coarse labels on its graph, or None if it has no graph or an unknown label."""
    if sentence.graph is None or any(edge.label not in _COARSE for edge in sentence.graph):
        return None
    return replace(sentence, graph=[edge._replace(label=_COARSE[edge.label]) for edge in sentence.graph])
