// The line is offered only once the quest with this tag has reached a stage.
int StartingConditional()
{
    return GetJournalEntry("quest_tag") >= 10;
}
