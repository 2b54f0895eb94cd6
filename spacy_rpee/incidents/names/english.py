"""The English words that tell what a name or a description refers to. All are in lower case."""

from spacy.lang.en.stop_words import STOP_WORDS

from ...doc.text.english import word_set


def _labelled(**groups: str) -> dict[str, str]:
    return {word: label for label, text in groups.items() for word in text.split()}


PRONOUNS = _labelled(
    he="he him his himself",
    she="she her hers herself",
    it="it its itself",
    they="they them their themselves",
    i="i me my myself",
    we="we us our ourselves",
    you="you your yourself",
    there="there here",
    who="who whom whose which that this these those someone somebody",
)
GENDERS = _labelled(
    he="mr sir lord king prince duke emperor pope sheikh imam mullah ayatollah cardinal father fr brother "
    "son husband uncle nephew grandfather grandson boyfriend man boy male lad dad widower gunman spokesman "
    "chairman congressman businessman policeman airman frontman",
    she="mrs ms miss madam dame lady queen princess duchess empress baroness mother sister daughter wife "
    "aunt niece grandmother granddaughter girlfriend woman girl female mum mom widow actress spokeswoman "
    "chairwoman congresswoman businesswoman policewoman",
)
#: Nouns for people, by walk of life. With a capital they are titles, and no part of the name that follows.
WALKS = _labelled(
    anyone="mr mrs ms miss madam man woman male female person resident citizen native tourist passenger "
    "member",
    young="boy girl lad teenager teen child toddler baby student",
    kin="father mother brother sister son daughter husband wife uncle aunt nephew niece grandfather "
    "grandmother grandson granddaughter boyfriend girlfriend dad mum mom widow widower friend",
    ruler="sir lord dame lady king queen prince princess duke duchess emperor empress baroness monarch "
    "ruler dictator president premier chancellor leader excellency honourable hon",
    politics="minister secretary governor gov mayor senator sen representative rep congressman "
    "congresswoman mp lawmaker legislator speaker councillor councilman politician candidate nominee "
    "democrat republican incumbent successor predecessor ambassador envoy diplomat adviser advisor aide "
    "activist campaigner dissident",
    voice="spokesman spokeswoman spokesperson official analyst economist witness",
    faith="pope sheikh imam mullah ayatollah cardinal fr rev reverend bishop archbishop pastor priest "
    "cleric rabbi",
    business="chief head chair chairman chairwoman ceo cfo executive director manager founder co-founder "
    "owner boss billionaire tycoon entrepreneur banker businessman businesswoman employee worker",
    bench="judge justice magistrate coroner",
    bar="attorney lawyer solicitor barrister counsel prosecutor",
    uniform="officer commissioner sheriff detective det inspector insp superintendent supt constable "
    "policeman policewoman agent trooper deputy general gen colonel col major maj captain capt lieutenant "
    "lt sergeant sgt corporal cpl private pte pfc admiral adm commander cmdr commodore brigadier brig "
    "marshal soldier airman veteran",
    calling="dr doctor prof professor emeritus nurse teacher scientist researcher engineer pilot co-pilot "
    "astronaut cosmonaut driver journalist photojournalist reporter correspondent editor columnist blogger "
    "photographer whistleblower",
    arts="presenter host author writer novelist poet cartoonist artist actor actress comedian filmmaker "
    "producer singer rapper musician guitarist drummer frontman star model",
    sport="player striker forward midfielder defender goalkeeper quarterback pitcher coach champion athlete "
    "boxer fan",
    culprit="suspect defendant accused attacker assailant gunman shooter killer bomber militant terrorist "
    "hacker inmate prisoner",
    victim="victim survivor",
)
TITLES = frozenset(WALKS)
#: These may also end a name, as in "Stephen King".
SURNAMES = word_set(
    "king prince pope bishop judge major lord duke marshal justice singer driver child son fan"
)
#: These stand with a title, as in "Deputy Prime Minister" and "Secretary of State".
IN_TITLES = word_set(
    "prime vice first former acting interim senior junior assistant associate special managing federal "
    "crown foreign home interior defence defense finance treasury health education energy trade transport "
    "state affairs staff police press security national opposition majority minority district supreme grand "
    "financial operating exchequer elect"
)
#: Nouns for all but people, by their sort.
NOUNS = _labelled(
    company="company firm business corporation conglomerate giant maker manufacturer carmaker automaker "
    "drugmaker chipmaker retailer chain supplier developer operator provider contractor insurer lender bank "
    "airline airlines airways lines carrier utility miner startup start-up subsidiary brand publisher studio "
    "motors industries systems technologies holdings inc corp co ltd plc llc ag sa nv gmbh",
    media="network channel broadcaster newspaper paper magazine website outlet times post news",
    group="group organisation organization movement militia front sect gang cartel faction coalition "
    "alliance bloc union association federation society charity foundation guild league band church brigade "
    "brigades nations project",
    party="party",
    court="court tribunal",
    legislature="parliament legislature assembly senate congress house chamber council committee panel",
    agency="agency authority commission department ministry office bureau board regulator watchdog body "
    "administration government service fund institute university college school mission",
    force="police constabulary army navy military force forces guard corps",
    team="team club side squad fc",
    country="country nation republic kingdom homeland",
    region="state states province region county territory district area island islands continent peninsula "
    "enclave strip valley gulf",
    city="city town capital village suburb neighbourhood neighborhood municipality township port",
    site="airport station base camp prison jail hospital hotel building centre center complex facility "
    "plant factory refinery mine mall store restaurant cafe café market mosque cathedral temple stadium "
    "park square street road bridge tunnel volcano mountain river lake bay sea ocean scene site outpost "
    "palace embassy clinic",
    vessel="ship vessel boat ferry tanker submarine spacecraft capsule shuttle rocket probe satellite plane "
    "aircraft jet flight",
    work="film movie show album book game act bill treaty cup championship championships award prize war day",
)
DESCRIBING = TITLES.union(NOUNS)
FAMILIES = _labelled(
    person="person",
    body="company media group party court legislature agency force team",
    place="country region city site",
    thing="vessel work",
)
LEGAL_FORMS = word_set("inc corp corporation co company ltd limited plc llc ag sa nv gmbh group holdings fc")
#: Small words inside a name: always, and only after a noun such as "Bank".
PARTICLES = word_set("van von de der den da das do dos du di del della la le bin ibn bint al el ben y ter &")
LINKS = word_set("of for on against")
#: These have branches whose names go on with "in the", "of" and "and".
BRANCHED = (("islamic", "state"), ("al-qaeda",), ("al-qaida",), ("al", "qaeda"))
GENERATIONS = word_set("jr sr ii iii iv")
NUMBERED = word_set("flight channel area route apollo expedition")
#: With one of these first, a name is another place than the rest of it.
COMPASS = word_set(
    "north south east west northern southern eastern western central new united greater upper lower middle "
    "san santa saint st los las fort port mount lake cape"
)
#: Like nationalities, these have a capital but name no one.
PEOPLES = word_set(
    "arab kurd kurdish korean basque tamil baloch chechen kashmiri uighur uyghur european african asian "
    "western briton muslim islamic islamist sunni shia shiite jewish catholic protestant hindu sikh "
    "buddhist maoist marxist"
)
#: Armed groups are often named with no word to say what they are.
ARMED = word_set(
    "taliban haram hamas hezbollah hizbollah shabab shabaab al-shabab al-shabaab houthi houthis isis "
    "isil daesh jihad mujahideen farc eln eta ira pkk ttp"
)
SHIPS = word_set("mv ss hms uss hmas")
DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow tonight")
MONTHS = word_set(
    "january february march april may june july august september october november december jan feb aug sept "
    "oct nov dec"
)
PREPOSITIONS = word_set(
    "of in at to for from with by into near against between during among across on about over under outside"
)
LOCATIVES = word_set("in near across outside throughout")
SAYING = word_set(
    "said says told tells added stated wrote writes explained announced tweeted commented continued noted "
    "declared insisted replied according saying"
)
NAMING = word_set("named called as")
#: A capital on one of these is only the sentence's.
OPENERS = frozenset(STOP_WORDS - {"will", "may", "us", "ca"}) | word_set(
    "according despite following speaking earlier later instead yesterday today like unlike near amid "
    "veteran fellow late previous responsibility"
)
#: These are no part of a name, wherever they have a capital.
NEVER_IN_NAMES = word_set(
    "the a an he she it they we i his her its this in on at but after following according rs"
)
