// For a trigger's Entered script. It acts the first time that the player walks in.
void main()
{
    int has_fired = 40;
    if (!GetIsPC(GetEnteringObject()) || GetLocalBoolean(OBJECT_SELF, has_fired)) {
        return;
    }
    SetLocalBoolean(OBJECT_SELF, has_fired, TRUE);
    AddJournalQuestEntry("quest_tag", 20);
}
