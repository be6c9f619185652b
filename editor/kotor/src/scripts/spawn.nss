void main()
{
    location place = GetLocation(GetObjectByTag("waypoint_tag"));
    CreateObject(OBJECT_TYPE_CREATURE, "creature_resref", place);
}
