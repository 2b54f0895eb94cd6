"""What English calls places, where the gazetteer's libraries do not say."""

from ...doc.text.english import word_set


def _table(text: str) -> dict[str, list[str]]:
    rows = (row.split(":") for row in text.split(";"))
    return {head.strip(): [name.strip() for name in names.split(",")] for head, names in rows}


ADMINISTRATIVE = word_set(
    "state province region governorate prefecture oblast krai kray county district department division "
    "parish municipality territory canton raion rayon regency emirate"
)
VILLAGES = word_set("village villages hamlet")
SETTLEMENTS = VILLAGES | word_set("town city")
#: "The capital of X" may name the town or its country.
TOWNS = SETTLEMENTS | word_set(
    "towns cities capital port suburb township resort settlement community neighbourhood neighborhood"
)
WATERS = word_set("ocean sea gulf strait straits channel")
LANDFORMS = WATERS | word_set(
    "island islands isle isles peninsula valley mountains hills desert river lake bay delta coast heights "
    "mount volcano atoll cay gorge strip"
)
#: A name with one of these is a building, a road or a body. It is no town, though it may begin with one.
INSTITUTIONS = word_set(
    "academy air airbase airfield airlines airport airways army arena assembly association authority avenue "
    "bank barracks base boulevard bridge building camp campus castle cathedral center centre church circuit "
    "club college commission committee company conference congress constabulary council court courthouse "
    "cup dam daily embassy facility festival fire force freeway games gardens government governor gov hall "
    "harbor harbour headquarters highway hospital hotel house infirmary institute interstate jail lane "
    "high library magistrates mall "
    "marathon market mayor medical memorial metro metropolitan mine ministry mosque motorway "
    "museum national navy office olympics palace park parliament plant plaza police prison railway "
    "restaurant road route school senate sheriff square stadium station street summit temple terminal "
    "theater theatre tower tunnel underground university zoo"
)
OF_A_STATE = word_set(
    "attorney department judge media news officials prosecutor radio secrets television tv visit"
)
COMPASS = word_set(
    "north south east west northeast northwest southeast southwest northern southern eastern western "
    "northeastern northwestern southeastern southwestern central downtown greater upstate mainland"
)
PARTICLES = word_set("al el ad ar az ez de del do da dos des di du la le au e upon sur es")
AT = word_set("in near at outside across throughout around off inside within over")
TO_OR_FROM = word_set("to into towards toward from via through")
TITLES = word_set("mr mrs ms miss dr sir lord lady prof president judge gen sen rep king queen prince saint")
CALENDAR = word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december jan feb mar apr jun jul aug sep sept oct nov dec "
    "today yesterday christmas easter ramadan"
)
#: Towns and regions have these names, but alone they are nearly always something else.
HARDLY_PLACES = word_set(
    "al el la de san st new old god islam christian muslim latin arab liberal republican "
    "federal union republic police university college congress parliament senate commonwealth capital "
    "earth moon mars jupiter venus mercury saturn internet twitter facebook google apple amazon ford "
    "boeing taliban isis un eu nato fbi cia ap afp cnn bbc utc gmt congressional breaking update opinion"
)
#: These are places only after a word such as "in". So are all small towns.
ALSO_PEOPLE_OR_THINGS = word_set(
    "jordan chad georgia virginia victoria charlotte austin sofia adelaide florence carolina alberta "
    "orlando salvador santos nelson lincoln jackson hamilton madison mendoza cordoba leon david hidalgo "
    "guerrero morelos sucre bolivar miranda lara mary kent darwin columbus phoenix aurora regina "
    "reading mobile nice split bath male buffalo cork hull turkey jersey guinea batman delta plateau "
    "rivers unity lakes centre oriental littoral maritime free van hail sale surprise independence"
)

#: The first name is the one that a location gets.
COUNTRY_NAMES = _table(
    """US: United States, US, USA, America; GB: United Kingdom, UK, Britain, Great Britain;
    AE: United Arab Emirates, UAE; NL: Netherlands, Holland; PS: Palestine, Palestinian Territories;
    CD: Democratic Republic of the Congo, Democratic Republic of Congo, DR Congo, DRC, Congo;
    CG: Republic of the Congo, Republic of Congo, Congo Republic, Congo; BA: Bosnia and Herzegovina, Bosnia,
    Bosnia-Herzegovina; MK: North Macedonia, Macedonia; TR: Turkey, Türkiye; KP: North Korea, DPRK, Korea;
    KR: South Korea, Korea; TT: Trinidad and Tobago, Trinidad; VA: Vatican City, Holy See;
    TL: Timor-Leste; CN: China, People's Republic of China; AG: Antigua and Barbuda, Antigua"""
)
DEMONYMS = _table(
    """GB: Briton, English, Scottish, Scot, Welsh; SA: Saudi; PH: Philippine; AR: Argentine, Argentinian;
    EC: Ecuadorian; KZ: Kazakh; KG: Kyrgyz; TJ: Tajik; UZ: Uzbek; IS: Icelandic; SI: Slovenian; NP: Nepali;
    RS: Serb; XK: Kosovar, Kosovan; MV: Maldivian; AZ: Azeri; ES: Spaniard; TR: Turk; SK: Slovakian"""
)
#: A country, its region's name in the gazetteer, and the names in the news.
REGION_NAMES = _table(
    """US New York: New York;
    PS Gaza Strip: Gaza; AU New South Wales: NSW; CA Quebec: Quebec;
    CA Newfoundland and Labrador: Newfoundland; IQ Salah ad Din: Salahuddin, Saladin, Salaheddin;
    IQ Nineveh: Ninawa, Ninevah; IQ Babil: Babylon; PK Balochistan: Baluchistan;
    PK Khyber Pakhtunkhwa: North-West Frontier, NWFP; AF Oruzgan: Uruzgan;
    AF Maidan Wardak: Wardak; IN Odisha: Orissa;
    IN Jammu and Kashmir: Indian Kashmir, Indian-administered Kashmir, Indian-controlled Kashmir;
    PK Azad Kashmir: Pakistani Kashmir, Pakistan-administered Kashmir; ET Oromiya: Oromia;
    YE Hadramaout: Hadramawt, Hadhramaut, Hadramout; LB Béqaa: Bekaa, Bekaa Valley;
    SO Lower Shabeelle: Lower Shabelle; SO Middle Shabele: Middle Shabelle; ES Basque Country: Basque;
    GB East Riding of Yorkshire: East Yorkshire; DE Rheinland-Pfalz: Rhineland-Palatinate"""
)
TOWN_NAMES = _table(
    """US New York City: New York, NYC; US Washington: Washington DC, DC;
    US Los Angeles: LA; PS Gaza: Gaza City;
    CA Québec: Quebec City; IN Mumbai: Bombay;
    YE Al Ḩudaydah: Hodeidah, Hodeida; IN Chennai: Madras; VN Ho Chi Minh City: Saigon; IN Kolkata: Calcutta;
    DE Köln: Cologne; SA Makkah: Mecca; SY Tadmur: Palmyra; SY Ayn al Arab: Kobani"""
)
#: These stand for a region only after a town and a comma, as do the postal codes of the United States.
ABBREVIATIONS = _table(
    """US Alabama: Ala; US Arizona: Ariz; US Arkansas: Ark; US California: Calif; US Colorado: Colo;
    US Connecticut: Conn; US Delaware: Del; US Florida: Fla; US Illinois: Ill; US Indiana: Ind;
    US Kansas: Kan, Kans; US Massachusetts: Mass; US Michigan: Mich; US Minnesota: Minn;
    US Mississippi: Miss; US Montana: Mont; US Nebraska: Neb; US Nevada: Nev; US Oklahoma: Okla;
    US Oregon: Ore; US Tennessee: Tenn; US Texas: Tex; US Washington: Wash; US West Virginia: WVa;
    US Wisconsin: Wis; US Wyoming: Wyo; CA Ontario: Ont; CA British Columbia: BC; CA Quebec: Que;
    CA Alberta: Alta; CA Saskatchewan: Sask; CA Nova Scotia: NS; AU Queensland: Qld; AU Victoria: Vic;
    AU Western Australia: WA"""
)
#: Areas that are neither a country nor one of its regions, under the country that holds them, if one does.
AREAS = _table(
    """: Africa, Asia, Europe, North America, South America, Central America, Latin America,
    Middle East,
    Caribbean, Mediterranean, Atlantic, Pacific, Arctic, Sahel, Sahara, Balkans, Caucasus, Scandinavia, Alps,
    Himalayas, Andes, Horn of Africa, Kashmir, Borneo, New Guinea, Korean Peninsula, Soviet Union, Yugoslavia,
    European Union, Golan Heights, Red Sea, Black Sea, North Sea,
    English Channel, Antarctica, Kurdistan, Nagorno-Karabakh; SY: Ghouta; RU: Siberia; UA: Donbas, Donbass;
    SO: Somaliland, Puntland; US: New England, Midwest, Silicon Valley; PK: Waziristan, Swat;
    PH: Mindanao, Luzon; JP: Honshu, Kyushu; NG: Niger Delta; ES: Canary Islands; GB: Midlands,
    West Midlands, Yorkshire, West Yorkshire, South Yorkshire, Greater Manchester, Merseyside, Berkshire,
    Cheshire, Sussex, Teesside, Tyneside; GE: South Ossetia"""
)
